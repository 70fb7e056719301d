#pragma once

#include "benched/analysis/profile_difference.h"
#include "benched/os/disassembly.h"

/// The instructions in which a function spends its time, with base's and head's aligned as a diff.
namespace benched {

struct HotInstruction {
  std::string text;
  CodeAddress start;
  std::uint64_t end = 0;
  /// Whether the function being shown spends notable time in this instruction.
  bool is_hot = false;
  /// Its share of the time of an iteration.
  double share = 0;
  /// Its place as FILE:LINE, and the text of that line. Empty where they are not known.
  std::string place;
  std::string source;
  /// Whether instructions that take no time were left out before it.
  bool follows_gap = false;
};

/// Each row has base's instruction, head's, or both.
using HotCode = std::vector<std::array<std::optional<HotInstruction>, 2>>;

/// Aligns the two lists as a diff does, with as many like instructions side by side as their order
/// allows.
HotCode align_code(const std::vector<HotInstruction>& base,
                   const std::vector<HotInstruction>& head);

/// Disassembles each function once.
class HotCodeFinder {
 public:
  /// By the key of each function that is blamed or takes much time. Throws without `objdump`.
  std::map<std::string, HotCode> find(const ProfileDifference& timed);

 private:
  std::vector<HotInstruction> instructions_of(const Profile& profile, const std::string& key);
  void describe(HotInstruction& instruction, const Profile& profile, double total);
  const std::vector<os::Instruction>& disassembly_of(const std::string& object,
                                                     const os::Symbol& symbol);

  os::Launcher launcher_;
  os::CodeFiles files_;
  std::map<const os::Symbol*, std::vector<os::Instruction>> disassemblies_;
};

}  // namespace benched
