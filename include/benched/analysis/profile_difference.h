#pragma once

#include "benched/model/cause.h"
#include "benched/model/profile.h"

/// Finds the functions in which two profiles of one benchmark differ.
namespace benched {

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
