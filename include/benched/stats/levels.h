#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

/// Where a noisy series moves to a new level, at once or by slow drift.
namespace benched::stats {

/// Fewer points are outliers.
inline constexpr std::size_t shortest_level = 3;
/// Fewer points cannot show a move.
inline constexpr std::size_t shortest_series = 2 * shortest_level;

struct Move {
  /// The last point at the old level, and the first at the new. They are neighbours in a step.
  std::size_t from = 0;
  std::size_t to = 0;
  double before = 0;
  double after = 0;
  /// The points that may well be the first to leave the old level, or to reach the new one.
  std::size_t earliest = 0;
  std::size_t latest = 0;

  [[nodiscard]] bool is_drift() const { return to > from + 1; }
};

struct Levels {
  /// In order.
  std::vector<Move> moves;
  /// Where the series starts and ends.
  double first = 0;
  double last = 0;
  /// The standard deviation of one point, without the outliers.
  double noise = 0;
};

/// A series of independent noise, however distributed, gives a move with probability of about
/// `alpha` at most. None is smaller than `smallest`. The values must be finite, and not none.
Levels find_levels(std::span<const double> series, double alpha, double smallest);

/// For values without noise, one of which makes a level.
Levels exact_levels(std::span<const double> series, double smallest);

/// What the series behind an average know of it.
struct Witness {
  /// The standard deviation of one point.
  double noise = 0;
  /// Minus the logarithm of the chance that noise sets [start, cut) and [cut, end) so far apart.
  std::function<double(std::size_t start, std::size_t cut, std::size_t end)> evidence;
};
Levels find_levels(std::span<const double> series, double alpha, double smallest,
                   const Witness& witness);

/// A point's standard deviation, from the gaps between neighbours, which steps and drift hardly
/// touch.
double rough_noise(std::span<const double> series);

/// The last few values, where they stand apart from the one level that the series should be.
std::optional<Move> newest_step(std::span<const double> series, double alpha, double smallest);

/// About the least step that `find_levels` finds once it has lasted for half of the series, or 10
/// points.
double detectable_step(std::size_t points, double noise, double alpha);

}  // namespace benched::stats
