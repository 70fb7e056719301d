#include "commit_series.h"

#include <algorithm>

#include "benched/stats/summary.h"

namespace benched {
namespace {

/// Averaging leaves equal values this far apart.
constexpr double rounding = 1e-9;

}  // namespace

CommitSeries::CommitSeries(const Report& report, const Series& series, Statistic statistic)
    : source(&series) {
  struct Sighting {
    std::uint32_t order;
    std::uint32_t run;
    double value;
  };
  std::vector<Sighting> all;
  std::vector<Sighting> quick;
  for (const Point& point : series.points) {
    const ReportRun& run = report.runs[point.run];
    const double value = point.value(statistic);
    if (run.order && std::isfinite(value))
      (run.quick ? quick : all).push_back({*run.order, point.run, value});
  }
  if (all.size() < std::min(quick.size(), stats::shortest_series)) all.swap(quick);
  if (!std::ranges::is_sorted(all, {}, &Sighting::order))
    std::ranges::stable_sort(all, {}, &Sighting::order);
  std::vector<double> repeats;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (repeats.empty()) runs.push_back(all[i].run);
    repeats.push_back(all[i].value);
    if (i + 1 < all.size() && all[i + 1].order == all[i].order) continue;
    orders.push_back(all[i].order);
    values.push_back(repeats.size() == 1 ? repeats.front() : stats::median(repeats));
    repeats.clear();
  }
}

void CommitSeries::find_levels(double alpha, double share) {
  const auto [least, most] = std::ranges::minmax(values);
  is_positive = least > 0;
  if (!is_positive) {
    const double smallest =
        std::max(share * std::abs(stats::median(values)), rounding * (most - least));
    levels = stats::find_levels(values, alpha, smallest);
    return;
  }
  std::vector<double> logarithms = values;
  for (double& value : logarithms) value = std::log(value);
  levels = stats::find_levels(logarithms, alpha, std::max(std::log1p(share), rounding));
  for (double* value : {&levels.first, &levels.last}) *value = std::exp(*value);
  for (stats::Move& move : levels.moves) {
    for (double* value : {&move.before, &move.after}) *value = std::exp(*value);
  }
}

std::size_t CommitSeries::points_up_to(std::uint32_t order) const {
  return std::ranges::upper_bound(orders, order) - orders.begin();
}

std::size_t CommitSeries::moves_up_to(std::uint32_t order) const {
  return std::ranges::count_if(levels.moves,
                               [&](const stats::Move& move) { return orders[move.to] <= order; });
}

double CommitSeries::level(std::size_t moves) const {
  return moves < levels.moves.size() ? levels.moves[moves].before : levels.last;
}

double CommitSeries::error_of_level(std::size_t moves) const {
  const std::size_t start = moves == 0 ? 0 : levels.moves[moves - 1].to;
  const std::size_t end =
      moves < levels.moves.size() ? levels.moves[moves].from + 1 : values.size();
  const double points = std::max(static_cast<double>(end) - static_cast<double>(start), 1.0);
  return noise_at(level(moves)) * stats::median_penalty / std::sqrt(points);
}

}  // namespace benched
