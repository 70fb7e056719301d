#pragma once

#include <set>

#include "benched/measure/target.h"

/// Learns what a benchmark reads, loads and starts, through the library in src/inputs.
namespace benched {

/// False for a command, a script, and a static or sanitized program.
bool can_watch_inputs(const Target& target);

/// Makes the process list its inputs in the target's `input_log`, and read the target's
/// `substitutes`. Does nothing for a target with neither.
void watch_inputs(const Target& target, os::Process& process);

/// Gives the old side of a recheck or a pin the earlier content of files that have changed.
class OldInputs {
 public:
  /// `contents` has, for each file that has changed, a copy of what it held.
  explicit OldInputs(std::map<fs::path, fs::path> contents) : contents_(std::move(contents)) {}

  void give_to_old(Target& target);
  /// The new side reads today's files through the same library, so that both sides pay its cost.
  void give_to_new(Target& target);

  /// The files that an old target has read without a substitute. A changed file is among them if
  /// the program reached it by a call that the library does not intercept.
  static std::set<fs::path> read_as_today(const Target& target);

 private:
  std::map<fs::path, fs::path> contents_;
  os::TemporaryFolder logs_;
  std::size_t log_count_ = 0;
};

/// Gives each benchmark that has a log its `inputs`, and each target the project's files among
/// them. `tree` is where the project was built, and `start` when the run began.
void describe_inputs(std::vector<Target>& targets, const Config& config, const fs::path& tree,
                     Timestamp start);

}  // namespace benched
