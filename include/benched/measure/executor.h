#pragma once

#include "benched/base/sink.h"
#include "benched/measure/instrument.h"

/// Runs a job under an instrument: its warm-ups, setup, process and teardown. Every measured
/// process starts here.
namespace benched {

/// Called about ten times a second while a job runs, with how many benchmarks it has finished.
/// Returning false ends the job as interrupted.
using WatchJob = std::function<bool(std::size_t finished)>;

class Executor {
 public:
  explicit Executor(Sink& sink) : sink_(&sink) {}

  /// The timeout applies to each benchmark in the process, not to their sum.
  JobResult run(Job job, const Instrument& instrument, const WatchJob& watch = {});

  /// The two halves of `run`, so that several executors can have a process at once.
  void start(Job job, const Instrument& instrument, const WatchJob& watch);
  JobResult finish();

  /// For a job's results. It is removed with the executor.
  [[nodiscard]] fs::path output_file() const { return scratch_.path() / "results.json"; }
  os::Launcher& launcher() { return launcher_; }

 private:
  void begin_round();
  JobResult end_round();
  os::Outcome wait();
  JobResult run_step(const os::Process& process, const char* step);
  void write_log(bool has_failed) const;

  Sink* sink_;
  os::TemporaryFolder scratch_;
  os::Launcher launcher_;
  Job job_;
  const Instrument* instrument_ = nullptr;
  WatchJob watch_;
  /// Why this round's process was not started.
  std::optional<JobResult> failed_setup_;
  std::string transcript_;
};

}  // namespace benched
