#include "benched/stats/summary.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

namespace benched::stats {

double mean(std::span<const double> values) {
  if (values.empty()) return NAN;
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double standard_deviation(std::span<const double> values) {
  if (values.size() < 2) return NAN;
  const double centre = mean(values);
  double squares = 0;
  for (const double value : values) squares += (value - centre) * (value - centre);
  return std::sqrt(squares / static_cast<double>(values.size() - 1));
}

double quantile(std::vector<double> values, double probability) {
  if (values.empty()) return NAN;
  const double rank = probability * static_cast<double>(values.size() - 1);
  const auto below = values.begin() + static_cast<std::ptrdiff_t>(rank);
  if (!std::ranges::is_sorted(values)) std::ranges::nth_element(values, below);
  const double fraction = rank - std::floor(rank);
  return fraction == 0 ? *below
                       : std::lerp(*below, *std::min_element(below + 1, values.end()), fraction);
}

double median(std::vector<double> values) { return quantile(std::move(values), 0.5); }

double median_of(std::span<const double> values) { return median({values.begin(), values.end()}); }

std::array<double, 2> median_pair(std::vector<std::array<double, 2>> pairs) {
  // The angle rises with the ratio, and exists for a value of zero too.
  std::ranges::sort(pairs, {}, [](const auto& one) { return std::atan2(one[1], one[0]); });
  const auto& [low, high] = std::tie(pairs.at((pairs.size() - 1) / 2), pairs.at(pairs.size() / 2));
  return {std::midpoint(low[0], high[0]), std::midpoint(low[1], high[1])};
}

double median_absolute_deviation(std::span<const double> values) {
  std::vector<double> deviations(values.begin(), values.end());
  const double centre = median(deviations);
  for (double& value : deviations) value = std::abs(value - centre);
  return median(std::move(deviations));
}

double error_of_median(std::span<const double> values) {
  constexpr double deviations_per_error = 1.4826 * median_penalty;
  return deviations_per_error * median_absolute_deviation(values) /
         std::sqrt(static_cast<double>(values.size()));
}

double geometric_mean(std::span<const double> values) {
  std::vector<double> logarithms;
  for (const double value : values) logarithms.push_back(std::log(value));
  return std::exp(mean(logarithms));
}

}  // namespace benched::stats
