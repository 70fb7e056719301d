#pragma once

#include <cstdint>
#include <vector>

#include "benched/stats/levels.h"
#include "benched/trend/report.h"

namespace benched {

/// One metric of one benchmark in one context, with a point for each commit, in commit order.
struct CommitSeries {
  CommitSeries(const Report& report, const Series& series, Statistic statistic);

  /// Fills in `levels`, with no move of less than `share` of the level.
  void find_levels(double alpha, double share);

  /// After the levels: what may be the start of a new one.
  [[nodiscard]] std::optional<stats::Move> newest_step(double alpha, double share) const;
  /// Forgets the commits with ranks in [first, end), and returns their runs.
  std::vector<std::uint32_t> leave_out(std::uint32_t first, std::uint32_t end);

  [[nodiscard]] bool can_change() const {
    return values.size() >= (source->is_exact ? 2 : stats::shortest_series);
  }
  /// The standard error of the level after that many moves, in the series' unit.
  [[nodiscard]] double error_of_level(std::size_t moves) const;
  [[nodiscard]] double level(std::size_t moves) const;
  /// The standard deviation of a point at that level.
  [[nodiscard]] double noise_at(double level) const {
    return levels.noise * (is_positive ? level : 1);
  }
  /// The index of its first point at or after the commit of that rank.
  [[nodiscard]] std::size_t point_at(std::uint32_t order) const;
  /// How many points, and how many moves, it has up to the commit of that rank.
  [[nodiscard]] std::size_t points_up_to(std::uint32_t order) const;
  [[nodiscard]] std::size_t moves_up_to(std::uint32_t order) const;

  const Series* source;
  std::optional<Better> better;
  /// For each point: its commit's rank, its first run, and the median of its runs.
  std::vector<std::uint32_t> orders;
  std::vector<std::uint32_t> runs;
  std::vector<double> values;
  /// In the series' unit. The noise is relative where all values are positive.
  stats::Levels levels;
  bool is_positive = false;
};

using Pool = std::vector<CommitSeries*>;

/// The ranks of the commits that any of them has, in order.
std::vector<std::uint32_t> orders_of(const Pool& pool);

}  // namespace benched
