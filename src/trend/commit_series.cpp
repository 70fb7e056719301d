#include "commit_series.h"

#include <algorithm>

#include "benched/stats/summary.h"

namespace benched {
namespace {

/// Averaging leaves equal values this far apart.
constexpr double rounding = 1e-9;

}  // namespace

CommitSeries::CommitSeries(const Report& report, const Series& series, Statistic statistic)
    : source(&series), better(series.better_of(statistic)) {
  struct Sighting {
    std::uint32_t order;
    std::uint32_t run;
    double value;
  };
  std::vector<Sighting> all;
  std::vector<Sighting> quick;
  all.reserve(series.points.size());
  for (std::size_t i = 0; i < series.points.size(); ++i) {
    const std::uint32_t index = series.points.runs()[i];
    const ReportRun& run = report.runs[index];
    const double value = series.points.value(i, statistic);
    if (run.order && std::isfinite(value))
      (run.quick ? quick : all).push_back({*run.order, index, value});
  }
  if (all.size() < std::min(quick.size(), stats::shortest_series)) all.swap(quick);
  if (!std::ranges::is_sorted(all, {}, &Sighting::order))
    std::ranges::stable_sort(all, {}, &Sighting::order);
  orders.reserve(all.size());
  runs.reserve(all.size());
  values.reserve(all.size());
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
  const auto search = [&](std::span<const double> series, double smallest) {
    return source->is_exact ? stats::exact_levels(series, smallest)
                            : stats::find_levels(series, alpha, smallest);
  };
  if (!is_positive) {
    const double smallest =
        std::max(share * std::abs(stats::median(values)), rounding * (most - least));
    levels = search(values, smallest);
    return;
  }
  std::vector<double> logarithms = values;
  for (double& value : logarithms) value = std::log(value);
  levels = search(logarithms, std::max(std::log1p(share), rounding));
  for (double* value : {&levels.first, &levels.last}) *value = std::exp(*value);
  for (stats::Move& move : levels.moves) {
    for (double* value : {&move.before, &move.after}) *value = std::exp(*value);
  }
}

std::optional<stats::Move> CommitSeries::newest_step(double alpha, double share) const {
  if (source->is_exact) return std::nullopt;
  const std::size_t start = levels.moves.empty() ? 0 : levels.moves.back().to;
  std::vector<double> last(values.begin() + static_cast<std::ptrdiff_t>(start), values.end());
  if (is_positive)
    std::ranges::transform(last, last.begin(), [](double value) { return std::log(value); });
  const auto step = stats::newest_step(
      last, alpha, is_positive ? std::log1p(share) : share * std::abs(levels.last));
  if (!step) return std::nullopt;
  const auto unscaled = [&](double value) { return is_positive ? std::exp(value) : value; };
  const std::size_t point = start + step->to;
  return stats::Move{point - 1, point, unscaled(step->before), unscaled(step->after), point, point};
}

std::vector<std::uint32_t> CommitSeries::leave_out(std::uint32_t first, std::uint32_t end) {
  const auto from = static_cast<std::ptrdiff_t>(point_at(first));
  const auto to = static_cast<std::ptrdiff_t>(point_at(end));
  if (to - from == std::ssize(values)) return {};
  std::vector<std::uint32_t> gone(runs.begin() + from, runs.begin() + to);
  orders.erase(orders.begin() + from, orders.begin() + to);
  runs.erase(runs.begin() + from, runs.begin() + to);
  values.erase(values.begin() + from, values.begin() + to);
  return gone;
}

std::size_t CommitSeries::point_at(std::uint32_t order) const {
  return std::ranges::lower_bound(orders, order) - orders.begin();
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

std::vector<std::uint32_t> orders_of(const Pool& pool) {
  std::vector<std::uint32_t> all;
  for (const CommitSeries* line : pool) {
    if (line->orders == all) continue;
    std::vector<std::uint32_t> more;
    std::ranges::set_union(all, line->orders, std::back_inserter(more));
    all = std::move(more);
  }
  return all;
}

}  // namespace benched
