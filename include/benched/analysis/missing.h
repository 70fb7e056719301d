#pragma once

#include "benched/analysis/gate.h"
#include "benched/analysis/policy.h"

/// Finds what base measured and head does not, since a gate must not pass by looking away.
namespace benched {

/// What became of base's benchmarks in head. It points into `base`.
struct Matching {
  Matching(const Run& base, const Run& head);

  /// For each benchmark of head; null for a new one.
  std::vector<const Measurement*> in_base;
  /// Without those that head was not asked to run.
  std::vector<const Measurement*> removed;
};

/// The gated metrics that `before` has a value of, and `after` has not, or only in another unit.
Strings missing_metrics(const Measurement& before, const Measurement& after, const Policy& policy);

/// Those of all benchmarks, and the executables that head lacks or skips although it was asked for
/// them. Else base's gated benchmarks that head has no result for, where they are over half.
Strings missing_from_head(const Run& base, const Run& head, const Matching& matching,
                          const Policy& policy);

/// They fail a gate, unless that is allowed.
void check_missing(GateOutcome& gate, const Strings& missing_items, const Policy& policy);

/// Warns of removed benchmarks that look like added ones.
void suggest_aliases(GateOutcome& gate, const Run& head, const Matching& matching);

}  // namespace benched
