#pragma once

#include "benched/analysis/gate.h"
#include "benched/analysis/policy.h"
#include "benched/query/history.h"
#include "benched/trend/report.h"

/// A history of counts says nothing of a benchmark that cannot be counted, and its times from
/// hosted machines do not compare. So such a benchmark is timed in a pair with the commit before.
namespace benched {

struct UncountedPair {
  /// Revisions. After a pair that did not pass, base stays where it was.
  std::string base;
  std::string head;
  Strings ids;
  /// The globs of what has been accepted since base.
  Strings accepted;
};

/// Nothing where the two newest commits have all their instructions.
std::optional<UncountedPair> plan_uncounted(const Config& config, History& history,
                                            const Report& report);

/// For the gated counts that the newest commit lacks: the verdict of its stored pair, or a refusal.
GateOutcome judge_uncounted(const Config& config, History& history, const Report& report,
                            const Policy& policy);

}  // namespace benched
