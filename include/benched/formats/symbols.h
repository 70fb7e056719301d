#pragma once

#include <string>

#include "benched/model/profile.h"

/// Turns the symbols that profilers report into the functions of a profile.
namespace benched {

/// The file name of the library that benched preloads under Callgrind.
inline constexpr const char* probe_name = "benched-probe.so";

/// Whether it is the C or C++ library, a runtime, an allocator, Google Benchmark or benched's own.
bool is_library_object(const std::string& object);
/// Whether it is a header of one of those, or of the compiler.
bool is_system_header(const std::string& file);
/// Whether the function of that name takes or gives back memory.
bool is_allocator(const std::string& name);

/// Adds the function that `symbol` is, or was cloned from, and returns its name. `object` is the
/// file that holds it. `local_to` tells it from functions of the same name in other source files.
std::string add_function(Profile& profile, const std::string& symbol, const std::string& object,
                         const std::string& local_to = {});

}  // namespace benched
