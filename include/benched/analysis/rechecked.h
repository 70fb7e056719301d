#pragma once

#include "benched/analysis/estimate.h"

/// Verdicts from what `run` measured afterwards of the benchmarks that seemed to have moved.
namespace benched {

/// The logarithm of the least move that is looked into.
inline double least_move() { return std::log1p(usual_threshold().amount / 100); }
/// A median of a few pairs that is under this is taken for no change.
inline constexpr double cleared_move = 0.015;
/// A move this large may be a wait or a cache miss, which only lone pairs show.
inline constexpr double hidden_move = 0.08;
inline constexpr std::size_t fewest_repeats = 3;

/// Head over base, as logarithms.
struct RecheckedMove {
  stats::Shift shift;
  Evidence evidence;
  std::size_t pairs = 0;
  PairSchedule schedule = PairSchedule::alone;
};

/// The logarithm of head's median over base's. Nothing unless both are positive.
std::optional<double> move_of(const Measurement& base, const Measurement& head,
                              const std::string& measure);

/// The logarithm of head over base, for each pair.
std::vector<double> moves_in_pairs(const Recheck& recheck, const std::string& measure);

/// What the pairs say of that clock: those on a shared core, unless lone ones show what it hides.
/// Nothing where they are too few.
std::optional<RecheckedMove> move_in_pairs(const Recheck& recheck, const std::string& clock,
                                           double confidence);

/// The logarithm of each of a measure's samples over `base`.
std::vector<double> moves_from(double base, const Measure& measure);

/// How far the nearest of `moves` stays from no change, on the side of `direction`. Negative where
/// one is on the other side.
double nearest_move(const std::vector<double>& moves, double direction);

/// Whether there are further samples, and each is the very time that the run has.
bool is_exact(const Measurement& measurement, const std::map<std::string, Measure>& samples);

/// Nothing unless head has a recheck against the run `base_id` that speaks for this metric.
std::optional<Estimate> estimate_from_recheck(const ComparedMetric& compared,
                                              const std::string& base_id, double confidence);

}  // namespace benched
