#pragma once

#include <array>
#include <span>
#include <vector>

/// Descriptive statistics. They assume nothing of the distribution, expect finite values, and give
/// NaN when there are too few.
namespace benched::stats {

double mean(std::span<const double> values);

/// With n - 1 in the denominator.
double standard_deviation(std::span<const double> values);

/// Interpolates linearly between the two nearest ranks, as NumPy does by default.
double quantile(std::vector<double> values, double probability);

double median(std::vector<double> values);
double median_of(std::span<const double> values);

/// The pair whose second value over its first is the median ratio, or the middle between two such.
std::array<double, 2> median_pair(std::vector<std::array<double, 2>> pairs);

/// A median's standard error against a mean's, in normal noise: the root of pi / 2.
inline constexpr double median_penalty = 1.2533141373155;

/// Unscaled: 0.6745 standard deviations for normal noise.
double median_absolute_deviation(std::span<const double> values);

/// The standard error of the median, were the noise normal but for its outliers.
double error_of_median(std::span<const double> values);

/// Of positive values.
double geometric_mean(std::span<const double> values);

}  // namespace benched::stats
