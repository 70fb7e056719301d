#pragma once

#include "benched/measure/target.h"
#include "benched/model/profile.h"

/// Samples where a benchmark's time goes, with `perf` and the kernel's CPU clock.
namespace benched {

/// Seconds of one iteration, by function, with one for the time that is not spent on a CPU. Throws
/// where `perf` is missing or not allowed.
Profile sample_time(const ListedBenchmark& benchmark, Sink& sink);

}  // namespace benched
