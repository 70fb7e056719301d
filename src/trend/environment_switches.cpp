#include "environment_switches.h"

#include <algorithm>
#include <ranges>

namespace benched {
namespace {

/// In standard deviations, a gap that noise does not bridge.
constexpr double wide_gap = 8;

/// The share of that gap within which a point agrees with a level.
constexpr double agreement = 0.15;

/// Whether `later` took the place of `earlier`, for good or for a while, as against running beside
/// it.
bool replaces(const CommitSeries& later, const CommitSeries& earlier) {
  if (earlier.orders.front() >= later.orders.front()) return false;
  const auto resumed = std::ranges::upper_bound(earlier.orders, later.orders.front());
  if (resumed == earlier.orders.end()) return true;
  const std::size_t alone = *resumed > later.orders.back()
                                ? later.orders.size()
                                : later.orders.size() - later.points_up_to(earlier.orders.back());
  return alone >= stats::shortest_level;
}

/// How many of the first `values` lie at `other`, and not at their series' own level.
std::size_t count_strays(auto&& values, double own, double other) {
  std::size_t count = 0;
  for (const double value : values) {
    if (std::abs(value - other) > agreement * std::abs(own - other)) break;
    ++count;
  }
  return count < stats::shortest_level ? count : 0;
}

void add_step_between(CommitSeries& earlier, CommitSeries& later) {
  const double before = earlier.levels.last;
  const double after = later.levels.first;
  if (std::abs(after - before) <=
      wide_gap * std::max(earlier.noise_at(before), later.noise_at(after)))
    return;
  if (const std::size_t early = count_strays(later.values, after, before); early > 0) {
    later.levels.moves.insert(later.levels.moves.begin(),
                              {early - 1, early, before, after, early, early});
    later.levels.first = before;
  } else if (const std::size_t late =
                 count_strays(std::views::reverse(earlier.values), before, after);
             late > 0) {
    const std::size_t first = earlier.values.size() - late;
    earlier.levels.moves.push_back({first - 1, first, before, after, first, first});
    earlier.levels.last = after;
  }
}

}  // namespace

const CommitSeries* predecessor(const CommitSeries& line, const std::vector<CommitSeries>& all) {
  const CommitSeries* found = nullptr;
  const auto end_of = [&](const CommitSeries& one) {
    return one.orders[one.points_up_to(line.orders.front()) - 1];
  };
  for (const CommitSeries& other : all) {
    if (other.source->unit != line.source->unit || !replaces(line, other)) continue;
    if (found == nullptr || end_of(other) > end_of(*found)) found = &other;
  }
  return found;
}

void add_steps_at_switches(std::vector<CommitSeries>& all) {
  for (CommitSeries& later : all) {
    const CommitSeries* earlier = predecessor(later, all);
    if (earlier != nullptr && earlier->orders.back() <= later.orders.front() &&
        std::min(earlier->values.size(), later.values.size()) > stats::shortest_level)
      add_step_between(all[earlier - all.data()], later);
  }
}

}  // namespace benched
