#pragma once

#include <string>
#include <vector>

#include "benched/base/text.h"

/// Reads calls out of CMake code, without running it.
namespace benched {

/// The arguments of each call of a command in CMake code, as written. Give its name in lower case.
std::vector<Strings> cmake_calls(const std::string& listing, std::string_view command);

}  // namespace benched
