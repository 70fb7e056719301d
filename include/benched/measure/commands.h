#pragma once

#include "benched/base/sink.h"
#include "benched/measure/target.h"

/// Turns the config's commands into targets, with a benchmark for each combination of parameters.
namespace benched {

/// The name under which a command is listed among a run's executables.
std::string executable_name(const CommandConfig& command);

/// One for each command, not yet listed. `log_suffix` keeps apart the logs of two sides. Throws
/// when an id occurs twice.
std::vector<Target> plan_commands(const std::vector<CommandConfig>& commands, const Config& config,
                                  const TargetOverrides& overrides, const std::string& log_suffix,
                                  Toolchains& toolchains, Sink& sink);

}  // namespace benched
