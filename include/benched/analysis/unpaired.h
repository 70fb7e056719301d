#pragma once

#include "benched/analysis/earlier_readings.h"
#include "benched/analysis/estimate.h"
#include "benched/stats/noise.h"

/// The estimator for runs that were measured apart: for `compare`, the overview of a report, counts
/// that vary, and the runs of an experiment.
namespace benched {

/// One run's value of a metric, and how its samples scatter.
struct RunValue {
  double value = 0;
  /// Of the samples' logarithms if `is_relative`, and else of the samples.
  stats::Spread spread;
  bool is_relative = false;

  static RunValue of(double value, std::vector<double> samples);
};

/// The noise is that of the `earlier` runs' values where there are enough, and else that of the two
/// runs' own samples. Nothing where those are too few as well.
std::optional<Estimate> estimate_unpaired(const RunValue& base, const RunValue& head,
                                          std::span<const double> earlier, Statistic statistic,
                                          double alpha);

/// The successful run whose benchmark has a clearly lower median of that measure than every other
/// run's. Null if there is none.
const Run* fastest_run(const std::vector<const Run*>& runs, const std::string& measure);

/// From a recheck against `base` where head has one, and else from `estimate_unpaired`. The
/// intervals hold for all of `head` together.
Estimator unpaired_estimator(const Run& base, const Run& head, EarlierReadings earlier,
                             const Policy& policy);

}  // namespace benched
