#pragma once

#include <array>
#include <span>

#include "benched/analysis/estimate.h"

/// The one rule for what counts as a regression. `compare`, `ab` and its scheduler, `bisect`,
/// `changes` and the reports all ask it.
namespace benched {

enum class Verdict {
  regressed,
  improved,
  unchanged,
  inconclusive,
  placement,
  added,
  removed,
  incompatible
};
constexpr auto names_of(Verdict /*unused*/) {
  return std::array{"regressed", "improved", "unchanged", "inconclusive",
                    "placement", "added",    "removed",   "incompatible"};
}

inline bool is_change(Verdict verdict) {
  return verdict == Verdict::regressed || verdict == Verdict::improved;
}

struct Decision {
  /// Only regressed, improved, unchanged or inconclusive.
  Verdict verdict = Verdict::inconclusive;
  /// For a regression, the first threshold that it is over. It points into the thresholds given.
  const Threshold* broken = nullptr;
};

/// A change is a regression when it is over a threshold in the bad direction, and its interval
/// excludes zero. If the direction is unknown, a rise is taken to be the bad one.
Decision decide(const Estimate& estimate, const Reading& base,
                std::span<const Threshold> thresholds);

/// Against the gate's thresholds.
inline Decision decide(const Estimate& estimate, const ComparedMetric& compared) {
  return decide(estimate, compared.base_reading, compared.thresholds);
}

/// What a row is called, whatever the gate lets through.
inline Verdict verdict_of(const Estimate& estimate, const ComparedMetric& compared) {
  if (estimate.is_placement_effect) return Verdict::placement;
  return decide(estimate, compared.base_reading, compared.verdict_thresholds).verdict;
}

/// Whether the estimate would be called a change if the suite had no other rows to share the risk.
bool seems_changed(const Estimate& estimate, const ComparedMetric& compared);

/// The largest worsening that an interval may leave possible, for its row to pass. In rounds, that
/// is twice the threshold. Unpaired runs get five times `allowance`, and at least 25%.
double most_open_in_rounds(const ComparedMetric& compared);
double most_open_unpaired(const ComparedMetric& compared, double allowance);

/// Whether the interval reaches beyond `limit`, in the bad direction.
bool leaves_open(const Estimate& estimate, const ComparedMetric& compared, double limit);

/// Whether the gate may neither pass nor fail: the change is over a threshold but not certain, or
/// the interval reaches beyond `most_open`.
bool is_undecided(const Estimate& estimate, const ComparedMetric& compared, double most_open);

}  // namespace benched
