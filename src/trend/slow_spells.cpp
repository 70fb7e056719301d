#include "slow_spells.h"

#include <algorithm>
#include <map>

#include "benched/base/units.h"
#include "benched/stats/summary.h"

namespace benched {
namespace {

constexpr std::size_t fewest_witnesses = 4;
constexpr double nearly_all = 0.8;
constexpr double least_slowdown = 1.05;
/// In commits. What lasts longer is more likely a regression and its fix.
constexpr std::size_t longest_spell = 10;
/// The share of its slowdown that may be left when a spell is over.
constexpr double left_at_end = 0.25;

double slowdown(const CommitSeries& line, double before, double after) {
  return line.better == Better::higher ? before / after : after / before;
}

/// The ranks of the commits at which nearly all got slower.
std::set<std::uint32_t> general_slowdowns(const Pool& lines) {
  struct Tally {
    std::size_t all = 0;
    double slower = 0;
  };
  std::vector<Tally> tallies;
  for (const CommitSeries* line : lines) {
    tallies.resize(std::max<std::size_t>(tallies.size(), line->orders.back() + 1));
    for (std::size_t i = 1; i < line->values.size(); ++i) {
      Tally& tally = tallies[line->orders[i]];
      ++tally.all;
      tally.slower +=
          slowdown(*line, line->values[i - 1], line->values[i]) > least_slowdown ? 1 : 0;
    }
  }
  std::set<std::uint32_t> orders;
  for (std::uint32_t order = 0; order < tallies.size(); ++order) {
    const auto [all, slower] = tallies[order];
    if (all >= fewest_witnesses && slower >= nearly_all * static_cast<double>(all))
      orders.insert(order);
  }
  return orders;
}

/// At the commit `order`, against the few before `start`. A logarithm, or NaN.
double usual_slowdown(const Pool& lines, std::uint32_t start, std::uint32_t order) {
  std::vector<double> each;
  for (const CommitSeries* line : lines) {
    const std::size_t first = line->point_at(start);
    const std::size_t point = line->point_at(order);
    if (first == 0 || point == line->orders.size() || line->orders[point] != order) continue;
    const auto before =
        std::span(line->values).first(first).last(std::min(first, stats::shortest_level));
    const double factor = slowdown(*line, stats::median_of(before), line->values[point]);
    if (factor > 0 && std::isfinite(factor)) each.push_back(std::log(factor));
  }
  return each.size() >= fewest_witnesses ? stats::median(each) : NAN;
}

/// The rank of the first commit that is back at the old speed, if one soon is.
std::optional<std::uint32_t> end_of_spell(const Pool& lines,
                                          const std::vector<std::uint32_t>& orders,
                                          std::uint32_t start) {
  const double height = usual_slowdown(lines, start, start);
  if (!(height > std::log(least_slowdown))) return std::nullopt;
  const std::span later(std::ranges::upper_bound(orders, start), orders.end());
  for (const std::uint32_t order : later.first(std::min(later.size(), longest_spell))) {
    if (usual_slowdown(lines, start, order) < left_at_end * height) return order;
  }
  return std::nullopt;
}

}  // namespace

std::set<std::size_t> leave_out_slow_spells(const Pool& all, const Report& report) {
  std::map<std::size_t, Pool> contexts;
  for (const auto& line : all) {
    const std::string& unit = line->source->unit;
    if (line->better && is_timed(unit)) contexts[line->source->context].push_back(line);
  }
  std::map<std::size_t, std::set<std::uint32_t>> starts;
  std::map<std::uint32_t, std::set<std::string>> machines;
  for (const auto& [context, lines] : contexts) {
    for (const std::uint32_t start : starts[context] = general_slowdowns(lines))
      machines[start].insert(report.contexts[context].machine);
  }
  std::set<std::size_t> runs;
  for (const auto& [context, lines] : contexts) {
    const std::vector<std::uint32_t> orders = orders_of(lines);
    for (const std::uint32_t start : starts[context]) {
      const auto end =
          machines[start].size() == 1 ? end_of_spell(lines, orders, start) : std::nullopt;
      if (!end) continue;
      for (CommitSeries* line : lines)
        std::ranges::copy(line->leave_out(start, *end), std::inserter(runs, runs.end()));
    }
  }
  return runs;
}

}  // namespace benched
