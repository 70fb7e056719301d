#pragma once

#include "benched/analysis/estimate.h"
#include "benched/analysis/policy.h"

/// Reads what `run` measured afterwards of the benchmarks that seemed to have moved: rounds against
/// the earlier build, and further samples where that build is the same or gone. A *move* is the
/// logarithm of head over base.
namespace benched {

/// The smallest move that is looked into.
inline double least_move() { return std::log1p(usual_threshold().amount / 100); }

/// The estimate for the same code with the same inputs: no change, whatever the times say.
Estimate no_change();

/// The move between the two medians. Nothing unless both are positive.
std::optional<double> move_of(const Measurement& base, const Measurement& head,
                              const std::string& measure);

/// The move from `base` to each positive sample of `measure`.
std::vector<double> moves_from(double base, const Measure& measure);

/// How far the nearest of `moves` stays from no change, on the side of `direction`. Negative where
/// one is on the other side.
double nearest_move(const std::vector<double>& moves, double direction);

/// Whether `samples` has times, and each equals the measurement's own, as a fixed manual time does.
bool is_exact(const Measurement& measurement, const Measures& samples);

/// Nothing unless head has a recheck against the run `base_id` that speaks for this metric.
std::optional<Estimate> estimate_from_recheck(const ComparedMetric& compared,
                                              const std::string& base_id, const Policy& policy);

}  // namespace benched
