#pragma once

#include <vector>

#include "benched/analysis/comparison.h"

/// The checks and sums that every kind of comparison ends with.
namespace benched {

/// Adds a failure for a run that is not a success.
void require_success(GateOutcome& gate, const Run& run);

/// For a pair: what fails in base too is not this change's fault, and only gets a warning.
void require_no_new_failure(GateOutcome& gate, const Run& base, const Run& head);

/// For the two sides of a batch: samples pair up only within one attempt of a shard.
void require_same_attempts(GateOutcome& gate, const RunHeader& base, const RunHeader& head);

/// Orders the rows, takes the geometric means, and decides the gate. A gate does not pass if one of
/// its metrics was judged for no benchmark.
void conclude(Comparison& comparison, const Policy& policy);

}  // namespace benched
