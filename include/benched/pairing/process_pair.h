#pragma once

#include <random>

#include "benched/measure/executor.h"
#include "benched/measure/sampler.h"
#include "benched/measure/turns.h"
#include "benched/pairing/fresh_copies.h"

/// Runs one process of each side, under equal conditions and in random order.
namespace benched {

struct PairOrder {
  /// Base's and head's. A side without names is not started.
  std::array<const Target*, 2> targets{};
  std::array<Strings, 2> raw_names;
  std::string min_time;
  /// These are added after all other arguments.
  Strings arguments;
  os::Variables variables;
  /// Without plans, nothing steers the programs, and they run one after the other.
  std::vector<TurnPlan> plans;
  TurnRules rules;
  std::optional<std::size_t> placement;
  bool is_sampled = false;
};

struct PairResult {
  std::array<JobResult, 2> jobs;
  /// Null without plans.
  std::unique_ptr<Turns> turns;
  std::array<std::vector<Sample>, 2> samples;
};

class ProcessPair {
 public:
  /// The copies must outlast it.
  ProcessPair(std::array<FreshCopies, 2>& copies, const Deadline& deadline, Sink& sink)
      : executors_{Executor(sink), Executor(sink)},
        copies_(&copies),
        deadline_(deadline),
        sink_(&sink) {}

  /// Nothing when it was interrupted or out of time.
  std::optional<PairResult> run(PairOrder order);

 private:
  /// One for each job.
  using Instruments = std::vector<std::unique_ptr<Instrument>>;

  Job job_for(const PairOrder& order, std::size_t side, const fs::path& output);
  void run_together(std::vector<Job> jobs, const std::vector<std::size_t>& sides,
                    const Instruments& instruments, PairResult& result);

  std::array<Executor, 2> executors_;
  std::array<FreshCopies, 2>* copies_;
  Deadline deadline_;
  Sink* sink_;
  std::mt19937 random_{std::random_device()()};
};

}  // namespace benched
