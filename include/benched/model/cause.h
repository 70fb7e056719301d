#pragma once

#include <string>
#include <vector>

/// The little that a run keeps of two profiles: which functions a regression is in.
namespace benched {

/// The figures of one function on one side.
struct FunctionCost {
  /// With that of the library functions that it calls, since the cause is seldom in those.
  double own = 0;
  double inclusive = 0;
  double calls = 0;
  double allocations = 0;
};

struct FunctionChange {
  std::string name;
  /// Its costliest line, as FILE:LINE. Empty without debug information.
  std::string place;
  FunctionCost base;
  FunctionCost head;
  /// That it was inlined, renamed or cloned, and which library function the change is in.
  std::string remark;

  [[nodiscard]] double change() const { return head.own - base.own; }
};

struct Cause {
  /// Head's instructions over base's.
  double instruction_ratio = 1;
  /// The three that rose most.
  std::vector<FunctionChange> functions;
};

}  // namespace benched
