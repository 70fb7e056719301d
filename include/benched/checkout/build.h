#pragma once

#include <string>

#include "benched/base/sink.h"
#include "benched/config/config.h"
#include "benched/os/process.h"

namespace benched {

struct Build {
  fs::path folder;
  fs::path log;
  /// For messages.
  std::string what;
  /// On top of benched's own.
  os::Variables variables;
};

/// Runs the config's build command. Throws with the end of the log when it fails.
void run_build(const Config& config, const Build& build, os::Launcher& launcher, Sink& sink);

/// Builds in the user's own tree.
void build_project(const Config& config, Sink& sink);

/// Runs a step that is not measured, with all its output in `log`. A build that it starts is
/// parallel.
os::Outcome run_logged(os::Launcher& launcher, os::Process process, const fs::path& log,
                       const os::Heartbeat& heartbeat = {});

/// The last lines of a log, under a line that names it.
std::string end_of_log(const fs::path& log);

}  // namespace benched
