#pragma once

#include "benched/analysis/gate.h"
#include "benched/analysis/policy.h"

/// Finds what base measured and head did not, since a gate must not pass for lack of results.
namespace benched {

/// What became of base's benchmarks in head. It points into `base`.
struct Matching {
  Matching(const Run& base, const Run& head);

  /// Base's counterpart of each benchmark of head. Null for a new one.
  std::vector<const Measurement*> in_base;
  /// Base's benchmarks that head lacks, other than those that it was not asked to run.
  std::vector<const Measurement*> removed;
};

/// The gated metrics that have a value in `before`, and none in `after` or one in another unit.
Strings missing_metrics(const Measurement& before, const Measurement& after, const Policy& policy);

/// The missing metrics of all benchmarks, and the executables that head was asked for but lacks or
/// skips. If there are none, it names base's gated benchmarks without a result in head, provided
/// that they are over half.
Strings missing_from_head(const Run& base, const Run& head, const Matching& matching,
                          const Policy& policy);

/// Fails a gate if anything is missing, unless --allow-missing was given. Otherwise it warns.
void check_missing(GateOutcome& gate, const Strings& missing_items, const Policy& policy);

/// Warns of removed benchmarks that look like added ones.
void suggest_aliases(GateOutcome& gate, const Run& head, const Matching& matching);

}  // namespace benched
