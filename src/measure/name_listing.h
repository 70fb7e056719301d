#pragma once

#include "benched/measure/target.h"

namespace benched {

/// Asks a Google Benchmark executable for its benchmarks' names. Throws a benchmark error when it
/// fails, and an input error when it rejects a flag or is no benchmark at all.
Strings list_names(os::Launcher& launcher, Target& target);

/// Never gives an empty filter, which a test program's main takes to mean that no benchmark is to
/// run.
inline std::string filter_flag(const std::string& filter) {
  return "--benchmark_filter=" + (filter.empty() ? "." : filter);
}

}  // namespace benched
