#pragma once

#include <functional>

#include "benched/formats/google_benchmark.h"
#include "benched/model/profile.h"
#include "benched/os/process.h"

/// One run of some benchmarks: what a harness says to start, and what came of it.
namespace benched {

/// What a job's process is to its benchmarks, and so what can be measured from outside.
enum class ProcessScope {
  /// The process is the benchmark, from its start to its exit.
  whole,
  /// It runs one benchmark, and times that itself.
  one_benchmark,
  /// It may run any number.
  shared,
};

/// What Callgrind saw of one benchmark in one process.
struct Tally {
  using Counts = std::map<std::string, double>;

  /// By measure: of one iteration, without all that comes only once. Empty when it was not seen.
  Counts counts;
  /// With that shared among the iterations, which is steadier where they differ by chance.
  Counts averages;
  /// What must be the same in another process, for the counts to be exact.
  Counts first_pass;
  bool has_threads = false;
  /// Whether the loop starts processes, whose work is not in the counts.
  bool has_children = false;
  /// Whether it pauses or waits, so that few instructions may take long.
  bool has_other_costs = false;
  std::string platform;
  Profile profile;
};

struct JobResult {
  os::Process process;
  ProcessScope scope = ProcessScope::shared;
  os::Outcome outcome;
  BenchmarkOutput output;
  /// Why the output could not be read, if so.
  std::string unreadable;
  /// What the process was, where it was not the benchmark itself: "its setup".
  std::string step;
  /// Under Callgrind, one for each of the output's measurements.
  std::vector<Tally> tallies;

  /// Whether the process came to its proper end.
  [[nodiscard]] bool is_clean() const {
    return outcome.succeeded() && unreadable.empty() && !output.truncated;
  }
};

struct JobProgress {
  std::size_t finished_benchmarks = 0;
  /// Since it was last asked. That starts the timeout afresh.
  bool has_advanced = false;
};

struct Job {
  os::Process process;
  ProcessScope scope = ProcessScope::shared;
  /// Around each start of the process, and not measured.
  std::optional<os::Process> setup;
  std::optional<os::Process> teardown;
  /// How often it is run first, for nothing.
  std::int64_t warmups = 0;
  /// Gets the console output, where the processes keep a transcript.
  fs::path log;
  /// What to call it in a message about that log.
  std::string title;
  /// Called after the setup.
  std::function<void()> before_start;
  /// Null where a harness cannot tell.
  std::function<JobProgress()> poll;
  /// Fills in `output` or `unreadable` once the process has ended.
  std::function<void(JobResult&)> read;
};

}  // namespace benched
