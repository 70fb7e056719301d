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

/// Lets the old side of rounds read what files held then.
class OldInputs {
 public:
  /// `contents` has, for each file that has changed, a copy of what it held.
  explicit OldInputs(std::map<fs::path, fs::path> contents) : contents_(std::move(contents)) {}

  void give_to_old(Target& target);
  /// It reads today's files through the same library, so that both sides pay for that.
  void give_to_new(Target& target);

  /// What an old target has read without a substitute. That includes a changed file which it
  /// reached in a way that the library does not stand in front of.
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
