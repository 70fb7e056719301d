#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "benched/measure/executor.h"
#include "benched/measure/target.h"
#include "benched/model/run.h"

/// Runs the rounds of an ordinary run.
namespace benched {

struct Schedule {
  std::int64_t rounds = 1;
  /// For executables that were not given one of their own.
  std::string min_time;
  /// Whether forwarded repetitions take the place of the rounds.
  bool rounds_are_default = true;
};

/// Measures the targets' selected benchmarks, and completes their facts and `header`. Each
/// round visits every benchmark once, so that a bad moment of the machine spoils one sample of many
/// benchmarks, not all the samples of one. After an interrupt, what has finished is kept.
void run_benchmarks(Executor& executor, std::vector<Target>& targets, const Schedule& schedule,
                    RunHeader& header, Sink& sink);

}  // namespace benched
