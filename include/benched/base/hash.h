#pragma once

#include <string>
#include <string_view>

namespace benched {

/// 64 hexadecimal digits.
std::string sha256(std::string_view bytes);

/// 32 random hexadecimal digits.
std::string random_id();

}  // namespace benched
