#pragma once

#include <cmath>
#include <cstddef>
#include <limits>
#include <span>

/// How far one side lies from the other, with an interval.
namespace benched::stats {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// Differences come in sets of this many, and the interval is looked at after each set.
inline constexpr std::size_t set_size = 4;

struct Shift {
  double estimate = 0;
  /// Infinite while the data cannot bound it.
  double low = -infinity;
  double high = infinity;
};

/// Whether the largest and smallest differences are left out, as accidents.
enum class Extremes { trimmed, kept };

/// Whether each place in a set has an effect of its own, which a whole set cancels.
enum class Places { alike, distinct };

/// The centre of paired differences, in the order they were measured. For each bound, the chance
/// that it is wrong after any set, whenever one stops, is at most `alpha`.
Shift paired_shift(std::span<const double> differences, double alpha,
                   Extremes extremes = Extremes::trimmed, Places places = Places::alike);

/// The fewest with which that interval can exclude zero. They make whole sets.
std::size_t fewest_differences(double alpha);

}  // namespace benched::stats
