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

/// How many parts of the allowance each of a benchmark's intervals gets. Where counts were taken,
/// those that do other work get nearly all of it.
std::size_t parts_for_each(const Measurement& base, const Measurement& head);

/// The same for all its intervals: one for each metric and schedule.
std::size_t count_parts(const Measurement& base, const Measurement& head, const Policy& policy,
                        bool shares_core);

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

/// What a few pairs run alone say of a time whose instructions are the same.
struct Screening {
  /// Only a change that it shows is looked into.
  Estimate estimate;
  bool looks_changed = false;
  /// Under the threshold, and without the large slowdowns that sleeps, locks and caches cause.
  bool is_clear = false;
};

/// Nothing for any other metric.
std::optional<Screening> screen(const ComparedMetric& compared);
std::size_t fewest_pairs_to_screen();

/// The one that gives the verdict: over placements, by equal counts, or as built.
Estimate final_estimate(const ComparedMetric& compared, double alpha);

/// For two runs that are each other's pair.
Estimator paired_estimator(const Run& base, const Run& head, const Policy& policy);

bool are_paired(const RunHeader& base, const RunHeader& head);

}  // namespace benched
