#pragma once

#include <array>
#include <cmath>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "benched/analysis/threshold.h"
#include "benched/stats/shift.h"

/// How much a metric changed, and how sure that is. Verdicts are made from these.
namespace benched {

/// Where an interval comes from.
enum class Evidence {
  /// Of unpaired runs: their own samples, or the spread of earlier runs.
  samples,
  history,
  /// `repeats`: further samples of head bear a move out. `noise`: they do not, or the code and
  /// inputs are the same.
  repeats,
  noise,
  /// Rounds of the executables as they were built, or linked anew.
  rounds,
  placements,
  exact
};
constexpr auto names_of(Evidence /*unused*/) {
  return std::array{"samples", "history", "repeats", "noise", "alone", "placements", "exact"};
}

/// Head minus base, in the reading's unit.
struct Estimate {
  Evidence evidence = Evidence::exact;
  double change = 0;
  double low = -stats::infinity;
  double high = stats::infinity;
  /// 0 for unpaired runs.
  std::size_t rounds = 0;
  /// For an estimate over placements: the change of the executables as built, and whether that
  /// seemed real but the placements do not bear it out.
  std::optional<double> change_as_built;
  bool is_placement_effect = false;
  /// Whether it comes from a recheck, and not from the two runs' own values.
  bool is_rechecked = false;

  /// For a change that is taken as it is, without regard to noise.
  static Estimate point(double change) { return {.change = change, .low = change, .high = change}; }

  [[nodiscard]] bool is_bounded() const { return std::isfinite(low) && std::isfinite(high); }
  [[nodiscard]] bool excludes_zero() const { return low > 0 || high < 0; }
  /// How far the interval reaches beyond the change, on the side away from zero. The other side is
  /// no measure of the noise, since it may have been stretched toward zero.
  [[nodiscard]] double margin() const { return change > 0 ? high - change : change - low; }
  /// This estimate with its sign turned, if need be, so that positive means worse.
  [[nodiscard]] Estimate toward_worse(Better better) const;
};

/// One metric of one benchmark, with a finite value on both sides.
struct ComparedMetric {
  const Measurement* base;
  const Measurement* head;
  Metric metric;
  Reading base_reading;
  /// The gate's thresholds on this metric. Never empty: without any, it has the usual 2%.
  std::vector<Threshold> thresholds;
  /// The same plus the usual 2%, so that a lax gate does not alter what is called a change.
  std::vector<Threshold> verdict_thresholds;

  [[nodiscard]] Estimate toward_worse(const Estimate& estimate) const {
    return estimate.toward_worse(base_reading.better.value_or(Better::lower));
  }
  /// The largest change that passes the gate, and the largest that is not called a change.
  [[nodiscard]] double allowance() const;
  [[nodiscard]] double verdict_allowance() const;
  [[nodiscard]] bool is_timed() const { return head->measures.at(metric.measure).is_timed(); }
};

/// Nothing when there is too little data.
using Estimator = std::function<std::optional<Estimate>(const ComparedMetric&)>;

/// The chance that one bound may be wrong, if that many intervals must all hold together.
double alpha_for(double confidence, std::size_t intervals);

/// Noise in positive quantities is relative, so they are compared as logarithms. Others, such as a
/// counter that can be zero, are compared as they are.
class Scale {
 public:
  Scale(std::span<const double> base, std::span<const double> head);

  [[nodiscard]] bool is_logarithmic() const { return is_logarithmic_; }
  [[nodiscard]] std::vector<double> of(std::span<const double> values) const;
  [[nodiscard]] double difference(double base, double head) const;
  /// A shift on this scale, as a change of `base`. `ops` moves the other way.
  [[nodiscard]] Estimate estimate(const stats::Shift& shift, double base,
                                  Statistic statistic = Statistic::median) const;

 private:
  bool is_logarithmic_;
};

}  // namespace benched
