#include "benched/analysis/verdict.h"

#include <algorithm>

namespace benched {

Decision decide(const Estimate& estimate, const Reading& base,
                std::span<const Threshold> thresholds) {
  const Estimate worse = estimate.toward_worse(base.better.value_or(Better::lower));
  const auto exceeded_by = [&](double change) -> const Threshold* {
    const auto found = std::ranges::find_if(
        thresholds, [&](const Threshold& one) { return one.is_exceeded(base, change); });
    return found != thresholds.end() ? &*found : nullptr;
  };
  if (const Threshold* broken = exceeded_by(worse.change); broken != nullptr && worse.low > 0)
    return {Verdict::regressed, broken};
  if (exceeded_by(-worse.change) != nullptr && worse.high < 0) return {Verdict::improved};
  const bool is_open = exceeded_by(std::max(-worse.low, worse.high)) != nullptr;
  return {is_open ? Verdict::inconclusive : Verdict::unchanged};
}

bool seems_changed(const Estimate& estimate, const ComparedMetric& compared) {
  return is_change(verdict_of(Estimate::point(estimate.change), compared)) &&
         std::abs(estimate.change) > estimate.margin();
}

double most_open_in_rounds(const ComparedMetric& compared) { return 2 * compared.allowance(); }

double most_open_unpaired(const ComparedMetric& compared, double allowance) {
  const double limit = std::max(5 * allowance, 0.25 * std::abs(compared.base_reading.value));
  // A base of zero gives a limit of zero, which no interval could meet.
  return limit > 0 ? limit : stats::infinity;
}

bool leaves_open(const Estimate& estimate, const ComparedMetric& compared, double limit) {
  return !estimate.is_bounded() || compared.toward_worse(estimate).high > limit;
}

bool is_undecided(const Estimate& estimate, const ComparedMetric& compared, double most_open) {
  return decide(estimate, compared).verdict == Verdict::inconclusive &&
         (decide(Estimate::point(estimate.change), compared).broken != nullptr ||
          leaves_open(estimate, compared, most_open));
}

}  // namespace benched
