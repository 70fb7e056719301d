#pragma once

#include <optional>
#include <string>
#include <vector>

/// The little that a run keeps of two profiles: which functions a change is in.
namespace benched {

/// The figures of one function on one side, in instructions or in seconds.
struct FunctionCost {
  /// With that of the library functions that it calls, since the cause is seldom in those.
  double own = 0;
  double inclusive = 0;
  double calls = 0;
  double allocations = 0;
  /// The part of its own time in which it was not running.
  double waiting = 0;
};

struct FunctionChange {
  std::string name;
  /// Its costliest line, as FILE:LINE. Empty without debug information.
  std::string place;
  FunctionCost base;
  FunctionCost head;
  /// That it was inlined, renamed or cloned, and which library function the change is in.
  std::string remark;
  /// For a time: how far the true change may be from this one, and whether it stands out from that.
  std::optional<double> margin;
  bool is_blamed = false;
  /// Its source file, where another file has a function of the same name.
  std::string local_to;

  [[nodiscard]] double change() const { return head.own - base.own; }
};

/// By instructions.
struct Cause {
  /// Head's instructions over base's.
  double instruction_ratio = 1;
  /// The three that changed most, and those that are blamed for the time.
  std::vector<FunctionChange> functions;
};

struct TimeCause {
  /// As in "more allocations".
  std::string kind;
  /// Up to three, in seconds.
  std::vector<FunctionChange> functions;
};

}  // namespace benched
