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

/// The chances of two errors. A suite has a false alarm if any one benchmark does, so they share
/// that chance. But it passes wrongly only if its worst benchmark does, so each has all of that.
struct Risks {
  /// That a bound is wrong.
  double bound;
  /// That the interval excludes zero in the wrong direction, or without a change.
  double alarm;
};

/// The centre of paired differences, in the order they were measured. The risks hold over all sets
/// together, and so whenever one stops.
Shift paired_shift(std::span<const double> differences, const Risks& risks,
                   Extremes extremes = Extremes::trimmed, Places places = Places::alike);

/// The fewest that keep to one of those risks. They make whole sets.
std::size_t fewest_differences(double risk, Places places = Places::alike);

}  // namespace benched::stats
