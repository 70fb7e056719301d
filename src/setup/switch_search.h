#pragma once

#include "cmake_trials.h"

namespace benched {

struct SwitchSearch {
  /// The one with the most benchmarks. Without any, the first that a likely switch made fail, or
  /// else the one that it started from.
  Trial best;
  /// Every switch that was tried, as NAME=VALUE.
  Strings tried;
};

/// Turns likely switches until a target links Google Benchmark, and keeps only those that mattered.
SwitchSearch search_switches(CMakeTrials& trials, const Trial& start);

/// FOO_BUILD_BENCHMARKS does. The library's BENCHMARK_ENABLE_TESTING and FOO_USE_SYSTEM_BENCHMARK
/// do not.
bool turns_benchmarks_on(const std::string& option);

}  // namespace benched
