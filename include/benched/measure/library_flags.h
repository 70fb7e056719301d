#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "benched/base/text.h"

/// Google Benchmark's own flags, where users pass them on to an executable.
namespace benched {

/// Arguments for an executable, with those that benched has to know about taken out.
struct LibraryFlags {
  Strings others;
  std::string filter;
  /// In the form that parse_min_time gives.
  std::optional<std::string> min_time;
  std::optional<std::int64_t> repetitions;
  bool interleaved = false;
};

/// The names of the library's flags, such as "--benchmark_filter".
Strings library_flag_names();

/// "; did you mean '...'?" for the first of `arguments` that is nearly one of those.
std::string suggest_library_flag(const Strings& arguments);

/// Throws for a value that the library would misread, and for a flag that benched needs for itself.
LibraryFlags parse_library_flags(const Strings& arguments);

/// Bare seconds, the one form that every release reads correctly, or iterations such as `10x`.
std::string parse_min_time(const std::string& text);

/// A --benchmark_filter that matches these names and no other.
std::string exact_filter(const Strings& names);

/// How many of `names`, from the first, one such filter can hold. At least one.
std::size_t names_per_filter(const Strings& names);

}  // namespace benched
