#include "benched/analysis/estimate.h"

#include <algorithm>

namespace benched {
namespace {

bool all_positive(std::span<const double> values) {
  return std::ranges::all_of(values, [](double value) { return value > 0; });
}

double least_allowance(const std::vector<Threshold>& thresholds, const Reading& base) {
  double least = stats::infinity;
  for (const Threshold& threshold : thresholds) least = std::min(least, threshold.allowance(base));
  return least;
}

}  // namespace

Estimate Estimate::toward_worse(Better better) const {
  if (better == Better::lower) return *this;
  return {evidence, -change, -high, -low, rounds};
}

double ComparedMetric::allowance() const { return least_allowance(thresholds, base_reading); }

double ComparedMetric::verdict_allowance() const {
  return least_allowance(verdict_thresholds, base_reading);
}

double alpha_for(double confidence, std::size_t intervals) {
  return (1 - confidence) / 2 / static_cast<double>(std::max<std::size_t>(intervals, 1));
}

Scale::Scale(std::span<const double> base, std::span<const double> head)
    : is_logarithmic_(all_positive(base) && all_positive(head)) {}

std::vector<double> Scale::of(std::span<const double> values) const {
  std::vector<double> scaled(values.begin(), values.end());
  for (double& value : scaled) value = is_logarithmic_ ? std::log(value) : value;
  return scaled;
}

double Scale::difference(double base, double head) const {
  return is_logarithmic_ ? std::log(head / base) : head - base;
}

Estimate Scale::estimate(const stats::Shift& shift, double base, Statistic statistic) const {
  const auto change = [&](double amount) {
    const double sign = statistic == Statistic::ops ? -1 : 1;
    if (std::isinf(amount)) return sign * amount;
    if (is_logarithmic_) return base * std::expm1(sign * amount);
    return statistic == Statistic::ops ? -amount * base * base : amount;
  };
  const auto [low, high] = std::minmax({change(shift.low), change(shift.high)});
  return {.change = change(shift.estimate), .low = low, .high = high};
}

}  // namespace benched
