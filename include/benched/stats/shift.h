#pragma once

#include <cmath>
#include <cstddef>
#include <limits>
#include <span>

/// How far one side lies from the other, with an interval.
namespace benched::stats {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

struct Shift {
  double estimate = 0;
  /// Infinite while the data cannot bound it.
  double low = -infinity;
  double high = infinity;
  /// A rough guide to where more data would help. No verdict rests on it alone.
  double standard_error = infinity;
};

/// `typical` is close to the median, and `mean` feels every outlier.
enum class Centre { typical, mean };

/// The centre of paired differences, in the order they were measured. The interval is a confidence
/// sequence: the chance that a bound is ever wrong, however often one looks and whenever one stops,
/// is at most `alpha` for each bound.
Shift paired_shift(std::span<const double> differences, double alpha,
                   Centre centre = Centre::typical);

/// The mean of whole sets of differences, each with one from every one of `strata` in turn. What
/// sets the strata apart is no noise, since every set has it all. The interval is Student's, and
/// all those from any number of sets hold together.
Shift stratified_shift(std::span<const double> differences, std::size_t strata, double alpha);

/// The fewest pairs with which that interval can exclude anything.
std::size_t fewest_pairs(double alpha);

/// How many pairs must have all-equal samples on each side before that is no accident.
std::size_t fewest_equal_pairs(double alpha);

}  // namespace benched::stats
