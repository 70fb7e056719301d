#include "benched/stats/noise.h"

#include <boost/math/distributions/students_t.hpp>
#include <cmath>

#include "benched/stats/summary.h"

namespace benched::stats {
namespace {

constexpr std::size_t fewest_runs = 5;
constexpr std::size_t fewest_samples = 3;

/// Shorter levels are too easily found in plain noise.
constexpr std::size_t shortest_level = 3;

/// A step must explain all but this share of the spread.
constexpr double unexplained_by_step = 0.05;

double squared(double value) { return value * value; }

double sum_of_squares(std::span<const double> values) {
  return squared(standard_deviation(values)) * static_cast<double>(values.size() - 1);
}

void add_levels(std::span<const double> series, double& squares, double& degrees_of_freedom) {
  const double whole = sum_of_squares(series);
  for (std::size_t cut = shortest_level; cut + shortest_level <= series.size(); ++cut) {
    const double split = sum_of_squares(series.first(cut)) + sum_of_squares(series.subspan(cut));
    if (split >= unexplained_by_step * whole) continue;
    add_levels(series.first(cut), squares, degrees_of_freedom);
    add_levels(series.subspan(cut), squares, degrees_of_freedom);
    return;
  }
  squares += whole;
  degrees_of_freedom += static_cast<double>(series.size() - 1);
}

/// The distance from one run to the next beyond which the code has changed. The fewer the runs, the
/// less their usual distance says.
double largest_chance_jump(std::span<const double> series) {
  std::vector<double> jumps;
  for (std::size_t i = 1; i < series.size(); ++i)
    jumps.push_back(std::abs(series[i] - series[i - 1]));
  return (jumps.size() < 8 ? 15 : 8) * median(jumps);
}

}  // namespace

double Noise::margin(double alpha) const {
  if (standard_error == 0) return 0;
  const boost::math::students_t distribution(degrees_of_freedom);
  return standard_error * boost::math::quantile(boost::math::complement(distribution, alpha));
}

std::optional<Noise> noise_between_runs(std::span<const double> series) {
  if (series.size() < fewest_runs) return std::nullopt;
  double squares = 0;
  double degrees_of_freedom = 0;
  const double limit = largest_chance_jump(series);
  for (std::size_t start = 0, end = 1; end <= series.size(); ++end) {
    if (end < series.size() && std::abs(series[end] - series[end - 1]) <= limit) continue;
    if (end - start > 1)
      add_levels(series.subspan(start, end - start), squares, degrees_of_freedom);
    start = end;
  }
  return Noise{std::sqrt(2 * squares / degrees_of_freedom), degrees_of_freedom};
}

std::optional<Noise> noise_within_runs(Spread base, Spread head) {
  if (base.count < fewest_samples || head.count < fewest_samples) return std::nullopt;
  double variance = 0;
  double uncertainty = 0;
  for (const auto side : {base, head}) {
    const auto count = static_cast<double>(side.count);
    const double share = squared(side.standard_deviation) / count;
    variance += share;
    uncertainty += squared(share) / (count - 1);
  }
  if (uncertainty == 0) return Noise{};
  return Noise{std::sqrt(variance), squared(variance) / uncertainty};
}

}  // namespace benched::stats
