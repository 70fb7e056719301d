#pragma once

#include <string>
#include <vector>

#include "benched/base/sink.h"
#include "benched/measure/target.h"
#include "benched/model/selection.h"

namespace benched {

/// What stands for a command among a run's executables.
std::string executable_name(const CommandConfig& command);

struct CommandTargets {
  /// One for each command, with a benchmark for each selected combination of its parameters.
  std::vector<Target> targets;
  /// Also of those that are not selected.
  Strings ids;
};

/// Starts nothing. `log_suffix` keeps apart the logs of two sides. Throws when an id occurs twice.
CommandTargets plan_commands(const std::vector<CommandConfig>& commands, const Config& config,
                             const TargetOverrides& overrides, const Selection& selection,
                             const std::string& log_suffix, Toolchains& toolchains, Sink& sink);

}  // namespace benched
