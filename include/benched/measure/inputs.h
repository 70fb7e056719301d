#pragma once

#include <set>

#include "benched/measure/target.h"

/// Learns what a benchmark reads, loads and starts, through the library in src/inputs.
namespace benched {

/// False for a command, a script, and a static or sanitized program.
bool can_watch_inputs(const Target& target);

/// Has the process write them to the target's `input_log`, and use its `substitutes`. Does nothing
/// for a target with neither.
void watch_inputs(const Target& target, os::Process& process);

/// The real paths of the files in a log.
std::set<fs::path> files_in_log(const std::string& log);

/// Gives each benchmark that has a log its `inputs`, and each target the project's files among
/// them. `tree` is where the project was built, and `start` when the run began.
void describe_inputs(std::vector<Target>& targets, const Config& config, const fs::path& tree,
                     Timestamp start);

}  // namespace benched
