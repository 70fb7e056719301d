#pragma once

#include <optional>
#include <vector>

#include "benched/measure/executor.h"
#include "benched/measure/reported_results.h"

namespace benched {

/// A command with one value for each parameter, ready to be started.
struct Invocation {
  /// Without readings: its own benchmark, then those that its results have named so far.
  std::vector<Measurement> benchmarks;
  os::Process process;
  std::optional<os::Process> setup;
  std::optional<os::Process> teardown;
  std::int64_t warmups_left = 0;
  /// Gets the console output of the latest round.
  fs::path log;
  ReportedResults results;
};

/// Any warm-up that is still due, then one round. Unless that fails, the attempt has a result for
/// each of the invocation's benchmarks. `offered` is a free path for the command's results.
Attempt invoke(Invocation& invocation, os::Launcher& launcher, const fs::path& offered,
               const os::Heartbeat& heartbeat, Sink& sink);

}  // namespace benched
