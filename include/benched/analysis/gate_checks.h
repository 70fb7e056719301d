#pragma once

#include "benched/analysis/gate.h"
#include "benched/analysis/policy.h"

/// Finds the mistakes in a gate that would leave benchmarks unjudged.
namespace benched {

/// Throws for a metric that none of the benchmarks it applies to has.
void require_known_metrics(const std::vector<const Run*>& runs, const Policy& policy);

/// Refuses a rule that matches no benchmark in any of the runs, and warns of an accepted glob that
/// matches none. The last run is head. Nothing is checked if head is only a part of the suite.
void check_rules(GateOutcome& gate, const std::vector<const Run*>& runs, const Policy& policy);

/// Refuses a threshold without a unit that is longer than the longest time that was measured.
void check_bare_thresholds(GateOutcome& gate, double longest_seconds, const Policy& policy);

/// Makes all three checks above. The runs must have their readings.
void check_gate(GateOutcome& gate, const std::vector<const Run*>& runs, const Policy& policy);

}  // namespace benched
