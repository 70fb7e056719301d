#pragma once

#include "benched/analysis/gate.h"
#include "benched/analysis/policy.h"

/// Finds the mistakes in a gate that would leave benchmarks unjudged.
namespace benched {

/// Throws for a metric that none of the benchmarks it applies to has.
void require_known_metrics(const std::vector<const Run*>& runs, const Policy& policy);

/// For rules and accepted globs that match nothing. `suite` must have all the benchmarks.
void warn_of_idle_rules(GateOutcome& gate, const Run& suite, const Policy& policy);

}  // namespace benched
