#pragma once

#include "benched/measure/harness.h"
#include "benched/measure/reported_results.h"

/// The harness for any command. The whole process is the benchmark, and it may report further
/// measures in a file.
namespace benched {

/// A command with one value for each parameter, ready to be started.
struct Invocation {
  /// Without readings.
  Measurement benchmark;
  os::Process process;
  std::optional<os::Process> setup;
  std::optional<os::Process> teardown;
  std::int64_t warmups_left = 0;
  /// Gets the console output of the latest round.
  fs::path log;
  ReportedResults results;
};

/// Any warm-up that is still due, then one round. `offered` is a free path for the command's
/// results. The invocation must outlive the job.
Job command_job(Invocation& invocation, const fs::path& offered, Sink& sink);

std::shared_ptr<Harness> command_harness(std::vector<Invocation> invocations);

}  // namespace benched
