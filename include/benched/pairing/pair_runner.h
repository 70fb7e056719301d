#pragma once

#include <array>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "benched/measure/executor.h"
#include "benched/pairing/scheduler.h"

/// Runs the processes of one pair, one after the other or on a shared core.
namespace benched {

/// For executables that were not given one of their own, in the form that parse_min_time gives.
struct MinTimes {
  std::string alone;
  std::string shared_core;
  std::string sizing;
};

MinTimes choose_min_times(const std::optional<std::string>& asked, double startup_seconds,
                          double budget_seconds);

/// Measures pairs of fresh processes, each pair in random order.
class PairRunner final : public PairSource {
 public:
  PairRunner(MinTimes min_times, Sink& sink);

  bool run_pair(MatchedBenchmark& match, PairSchedule schedule, PairStage stage,
                std::optional<double> seconds_left) override;
  [[nodiscard]] double seconds() const override { return clock_.seconds(); }
  [[nodiscard]] bool saw_dry_run() const { return saw_dry_run_; }

 private:
  MinTimes min_times_;
  std::array<Executor, 2> executors_;
  Sink* sink_;
  Stopwatch clock_;
  std::vector<int> cpus_;
  std::mt19937 random_{std::random_device()()};
  bool saw_dry_run_ = false;
};

}  // namespace benched
