#pragma once

#include "benched/measure/harness.h"

/// The harness for Google Benchmark executables.
namespace benched {

std::shared_ptr<Harness> google_benchmark_harness();

}  // namespace benched
