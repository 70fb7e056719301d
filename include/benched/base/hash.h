#pragma once

#include <string>
#include <string_view>

/// Hashes and random ids, and their short forms for people.
namespace benched {

/// 64 hexadecimal digits.
std::string sha256(std::string_view bytes);

/// 32 random hexadecimal digits.
std::string random_id();

/// What stands for a run's id or a commit's hash in a message.
std::string short_hash(std::string_view hash);
/// A revision that is not a whole hash, such as a name, stays as it is.
std::string short_revision(const std::string& revision);

/// In either case.
bool is_hexadecimal(std::string_view text);

}  // namespace benched
