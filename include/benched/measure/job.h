#pragma once

#include <functional>

#include "benched/formats/google_benchmark.h"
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

struct JobResult {
  os::Process process;
  ProcessScope scope = ProcessScope::shared;
  os::Outcome outcome;
  BenchmarkOutput output;
  /// Why the output could not be read, if so.
  std::string unreadable;
  /// The likely cause, should a result be missing after a success.
  std::string why_no_result;
  /// What the process was, where it was not the benchmark itself: "its setup".
  std::string step;

  /// Whether the process came to its proper end.
  [[nodiscard]] bool is_clean() const {
    return outcome.succeeded() && unreadable.empty() && !output.truncated;
  }
};

struct JobProgress {
  std::size_t finished_benchmarks = 0;
  /// Whether the job has advanced since the last poll, which starts the timeout afresh.
  bool has_advanced = false;
};

struct Job {
  os::Process process;
  ProcessScope scope = ProcessScope::shared;
  /// Around each start of the process, and not measured.
  std::optional<os::Process> setup;
  std::optional<os::Process> teardown;
  /// How often the process is run first, with its results thrown away.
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
