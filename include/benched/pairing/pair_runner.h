#pragma once

#include <array>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "benched/measure/executor.h"
#include "benched/pairing/relinker.h"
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

/// Measures pairs of fresh processes, each pair in random order, from fresh copies of its files.
class PairRunner final : public PairSource {
 public:
  /// Without a relinker, nothing can be placed. Both must outlast it.
  PairRunner(MinTimes min_times, std::array<FreshCopies, 2>& copies, Relinker* relinker,
             Sink& sink);

  bool run_pair(MatchedBenchmark& match, PairSchedule schedule, PairStage stage,
                std::optional<double> seconds_left) override;
  bool can_place(const MatchedBenchmark& match) override;
  [[nodiscard]] double seconds() const override { return clock_.seconds(); }
  [[nodiscard]] bool saw_dry_run() const { return saw_dry_run_; }

 private:
  /// Base's and head's. Nothing when it was interrupted or out of time.
  using Results = std::array<std::optional<JobResult>, 2>;

  [[nodiscard]] std::string min_time_of(const MatchedBenchmark& match, PairSchedule schedule,
                                        PairStage stage) const;
  std::optional<Results> run_jobs(const MatchedBenchmark& match, PairSchedule schedule,
                                  const std::string& min_time, const WatchJob& is_in_time);
  void try_fixed_iterations(MatchedBenchmark& match, const Results& first,
                            const WatchJob& is_in_time);

  MinTimes min_times_;
  std::array<Executor, 2> executors_;
  std::array<FreshCopies, 2>* copies_;
  Relinker* relinker_;
  Sink* sink_;
  Stopwatch clock_;
  std::vector<int> cpus_;
  std::mt19937 random_{std::random_device()()};
  bool saw_dry_run_ = false;
};

}  // namespace benched
