// Both sides ran the same code, so the half-width of `ab`'s own interval is the slowdown that it
// would find half of the time. It assumes that a slowdown leaves the noise as it is.
#include "benched/analysis/sensitivity.h"

#include <numbers>

#include "benched/analysis/rounds.h"
#include "benched/stats/summary.h"

namespace benched {
namespace {

constexpr double deviations_for_nine_in_ten = 1.2816;
constexpr double mads_per_deviation = 0.6745;
constexpr std::size_t drift_blocks = 4;

double detectable_from(const NoiseSamples::Rounds& rounds) {
  std::vector<double> differences;
  for (const auto& [first, second] : rounds) differences.push_back(std::log(second / first));
  const double alpha = risks_of_row({}, {}, assumed_suite_size).alarm;
  const stats::Shift shift = stats::paired_shift(differences, {alpha, alpha});
  if (differences.size() < stats::fewest_differences(alpha)) return stats::infinity;
  // The width of the next interval is about as uncertain as its centre.
  const double error = std::numbers::sqrt2 * stats::error_of_median(differences);
  return std::expm1((shift.high - shift.low) / 2 + deviations_for_nine_in_ten * error);
}

}  // namespace

Sensitivity sensitivity_of(const NoiseSamples& samples) {
  Sensitivity result{samples.workload};
  std::vector<double> logarithms;
  std::vector<std::vector<double>> blocks(std::min(drift_blocks, samples.rounds.size()));
  for (std::size_t i = 0; i < samples.rounds.size(); ++i) {
    for (const double time : {samples.rounds[i].first, samples.rounds[i].second}) {
      logarithms.push_back(std::log(time));
      blocks[i * blocks.size() / samples.rounds.size()].push_back(time);
    }
  }
  if (logarithms.empty()) return result;
  result.spread = stats::median_absolute_deviation(logarithms) / mads_per_deviation;
  std::vector<double> medians(blocks.size());
  std::ranges::transform(blocks, medians.begin(), stats::median);
  result.drift = std::ranges::max(medians) / std::ranges::min(medians) - 1;
  if (const double least = detectable_from(samples.rounds); std::isfinite(least))
    result.detectable = least;
  return result;
}

}  // namespace benched
