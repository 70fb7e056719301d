#pragma once

#include <functional>
#include <string>
#include <vector>

#include "benched/base/sink.h"
#include "benched/formats/google_benchmark.h"
#include "benched/measure/target.h"

namespace benched {

/// What one process of a Google Benchmark executable gave, or one round of a command.
struct Attempt {
  os::Process process;
  os::Outcome outcome;
  BenchmarkOutput output;
  /// Why the output could not be read, if so.
  std::string unreadable;
  /// What the process was, where it was not the benchmark itself: "its setup".
  std::string step;

  /// Whether the process came to its proper end.
  [[nodiscard]] bool is_clean() const {
    return outcome.succeeded() && unreadable.empty() && !output.truncated;
  }
  /// The results under one listed name, in order.
  [[nodiscard]] std::vector<Measurement> results_for(const std::string& raw_name) const;
  /// The same, in the order of `named`, which gains the benchmarks that a command newly reported.
  [[nodiscard]] std::vector<Measurement> align_with(NamedBenchmarks& named) const;
  /// Puts this process's failure, or its lack of a result, on `measurement`.
  void blame(Measurement& measurement) const;
};

struct AttemptPlan {
  std::string filter;
  /// In the form that parse_min_time gives.
  std::string min_time;
  /// After the user's, so that they win.
  Strings extra_arguments;
  /// Called while it runs, with how many benchmarks it has finished.
  std::function<void(std::size_t)> on_progress;
  std::optional<int> cpu;
  /// Asked while it runs. Yes ends it as interrupted.
  std::function<bool()> give_up;
  /// A command to run, in the place of the filter's benchmarks.
  Invocation* invocation = nullptr;
};

/// Starts executables and reads what they write.
class Executor {
 public:
  explicit Executor(Sink& sink) : sink_(&sink) {}

  /// The timeout applies to each benchmark in the process, not to their sum.
  Attempt attempt(const Target& target, const AttemptPlan& plan);

  /// The two halves of `attempt`, so that several harnesses can have a process at once. A command
  /// runs wholly in the second.
  void start(const Target& target, const AttemptPlan& plan);
  Attempt finish();

  os::Launcher& launcher() { return launcher_; }

 private:
  Sink* sink_;
  os::TemporaryFolder scratch_;
  os::Launcher launcher_;
  /// Of the process that was started last.
  os::Process process_;
  AttemptPlan plan_;
  std::string group_;
  Isolation isolation_ = Isolation::benchmark;
};

/// Completes the target's facts with what its output says of the library.
void learn_library(Target& target, const BenchmarkOutput& output);

/// How many of `names`, from the first, one filter can hold. At least one.
std::size_t names_per_filter(const Strings& names);

}  // namespace benched
