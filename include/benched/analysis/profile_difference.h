#pragma once

#include <optional>

#include "benched/model/profile.h"

/// Finds the functions in which two profiles of one benchmark differ.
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

struct ProfileDifference {
  /// Largest change first.
  std::vector<FunctionChange> functions;
  /// Base has head's names for what was renamed.
  Profile base;
  Profile head;
};

/// Against an empty base, it is a plain profile of head.
ProfileDifference compare_profiles(Profile base, Profile head);

/// Without its parameters, its template arguments and the type that it returns.
std::string short_function_name(const std::string& name);

}  // namespace benched
