#pragma once

#include <optional>
#include <vector>

#include "benched/analysis/estimate.h"
#include "benched/analysis/policy.h"
#include "benched/model/run.h"

/// Verdicts from paired samples. They depend only on what is stored, so `ab` and `compare` agree.
namespace benched {

/// The allowance for a wrong bound, for each side of each interval.
double alpha_for(double confidence, std::size_t intervals);

/// The shared core gives CPU time, which stands in for the median of both times and for nothing
/// else.
bool has_shared_samples(const Metric& metric);

/// How many intervals one benchmark's verdicts may draw on: one for each metric and schedule.
std::size_t count_intervals(const Measurement& benchmark, const Policy& policy, bool shares_core);

/// From one schedule's pairs. Nothing where there are none.
std::optional<Estimate> estimate_from(PairSchedule schedule, const ComparedMetric& compared,
                                      double alpha);

/// Whether the two schedules seem to measure different changes, though neither may be sure yet.
bool schedules_disagree(const Estimate& alone, const Estimate& shared,
                        const ComparedMetric& compared);

/// Whether sequential pairs rule out the large changes that a shared core can hide.
bool rules_out_hidden_change(const Estimate& alone, const ComparedMetric& compared);

/// The schedule whose estimate decides.
Estimate deciding_estimate(const Estimate& alone, const std::optional<Estimate>& shared,
                           const ComparedMetric& compared);

/// For two runs that are each other's pair.
Estimator paired_estimator(const Run& base, const Run& head, const Policy& policy);

bool are_paired(const RunHeader& base, const RunHeader& head);

}  // namespace benched
