#pragma once

#include <string>

#include "benched/model/profile.h"

/// Turns the symbols that profilers report into the functions of a profile.
namespace benched {

/// The file name of the library that benched preloads under Callgrind.
inline constexpr const char* probe_name = "benched-probe.so";

/// Adds the function that `symbol` is, or was cloned from, and returns its name. `object` is the
/// file that holds it.
std::string add_function(Profile& profile, const std::string& symbol, const std::string& object);

}  // namespace benched
