#include "benched/analysis/estimate.h"

#include <algorithm>

namespace benched {
namespace {

bool all_positive(std::span<const double> values) {
  return std::ranges::all_of(values, [](double value) { return value > 0; });
}

}  // namespace

Estimate Estimate::toward_worse(Better better) const {
  if (better == Better::lower) return *this;
  return {evidence, -change, -high, -low, standard_error, pairs};
}

double ComparedMetric::allowance() const {
  double least = stats::infinity;
  for (const Threshold& threshold : thresholds) {
    least = std::min(least, threshold.allowance(base_reading));
  }
  return least;
}

Scale::Scale(std::span<const double> base, std::span<const double> head)
    : is_logarithmic_(all_positive(base) && all_positive(head)) {}

std::vector<double> Scale::of(std::span<const double> values) const {
  std::vector<double> scaled(values.begin(), values.end());
  for (double& value : scaled) value = is_logarithmic_ ? std::log(value) : value;
  return scaled;
}

Estimate Scale::estimate(const stats::Shift& shift, double base, Statistic statistic) const {
  const auto change = [&](double amount) {
    const double sign = statistic == Statistic::ops ? -1 : 1;
    if (std::isinf(amount)) return sign * amount;
    if (is_logarithmic_) return base * std::expm1(sign * amount);
    return statistic == Statistic::ops ? -amount * base * base : amount;
  };
  const double from = change(shift.low);
  const double to = change(shift.high);
  return {.change = change(shift.estimate),
          .low = std::min(from, to),
          .high = std::max(from, to),
          .standard_error = std::abs(change(shift.standard_error))};
}

}  // namespace benched
