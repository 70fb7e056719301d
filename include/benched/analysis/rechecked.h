#pragma once

#include "benched/analysis/estimate.h"
#include "benched/analysis/policy.h"

/// Reads what `run` measured afterwards of the benchmarks that seemed to have moved: rounds against
/// the earlier build, and further samples where that build is the same or gone. A *move* is the
/// logarithm of head over base.
namespace benched {

/// The least that is looked into.
inline double least_move() { return std::log1p(usual_threshold().amount / 100); }

/// For the same code with the same inputs, whatever the machine did.
Estimate no_change();

/// That of the two medians. Nothing unless both are positive.
std::optional<double> move_of(const Measurement& base, const Measurement& head,
                              const std::string& measure);

/// That of each of a measure's samples.
std::vector<double> moves_from(double base, const Measure& measure);

/// How far the nearest of `moves` stays from no change, on the side of `direction`. Negative where
/// one is on the other side.
double nearest_move(const std::vector<double>& moves, double direction);

/// Whether there are further samples, and each is the very time that the run has.
bool is_exact(const Measurement& measurement, const Measures& samples);

/// Nothing unless head has a recheck against the run `base_id` that speaks for this metric.
std::optional<Estimate> estimate_from_recheck(const ComparedMetric& compared,
                                              const std::string& base_id, const Policy& policy);

}  // namespace benched
