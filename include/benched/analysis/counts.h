#pragma once

#include "benched/analysis/estimate.h"
#include "benched/analysis/gate.h"
#include "benched/analysis/policy.h"

/// What is particular to judging the measures that Callgrind counted.
namespace benched {

/// Whether Callgrind gave that measure on both sides.
bool is_counted(const Measurement& base, const Measurement& head, const std::string& measure);

/// The plain difference if both counts are exact. Otherwise an interval from their samples' noise.
Estimate estimate_of_counts(const ComparedMetric& compared, double alpha);

/// Head's instructions over base's. Nothing unless both are exact.
std::optional<double> ratio_of_instructions(const Measurement& base, const Measurement& head);

/// Gathers the gated counts that were not taken, since a gate must not pass without them.
class MissingCounts {
 public:
  void check(const Measurement& base, const Measurement& head, const Policy& policy);
  void report(GateOutcome& gate, const Policy& policy) const;

 private:
  /// The ids for each reason.
  std::map<std::string, Strings> ids_;
};

}  // namespace benched
