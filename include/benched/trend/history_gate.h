#pragma once

#include "benched/analysis/gate.h"
#include "benched/trend/build_report.h"
#include "benched/trend/changes.h"

/// The gate of `benched changes`: it fails on a regression that has not been fixed or accepted.
namespace benched {

struct ChangeHistory {
  Report report;
  Findings findings;
  GateOutcome gate;
};

/// `missing_items` is what the newest runs lack, and earlier ones had. `paired` has the ids of
/// those that a stored pair has judged by time, for want of counts.
ChangeHistory judge_history(BuiltReport built, const Filter& filter, const Strings& missing_items,
                            const std::set<std::string>& paired, const Policy& policy);

}  // namespace benched
