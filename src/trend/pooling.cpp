#include "pooling.h"

#include <algorithm>
#include <map>

#include "benched/stats/panel.h"
#include "benched/stats/summary.h"

namespace benched {
namespace {

/// In a series' standard errors: how far it must have moved to share a step, and how far from the
/// others' size it may be and still have that size.
constexpr double least_support = 0.75;
constexpr double same_size = 2.5;

/// By the ranks of commits. The levels on its two sides are [start, at) and [at, end).
struct SharedStep {
  std::uint32_t start;
  std::uint32_t at;
  std::uint32_t end;
  std::uint32_t earliest;
  std::uint32_t latest;
  double sign;
};

/// What one series shows of a shared step.
struct StepSighting {
  CommitSeries* line;
  stats::Move move;
  /// Its place among the series' moves, and whether it takes that of one.
  std::size_t index;
  bool replaces;
  /// Of the logarithm, and positive in the step's direction.
  double size;
  double error;
};

/// Benchmarks of one run share its noise, so those of a context count as one series.
stats::Panel panel_of(const Pool& pool, const std::vector<std::uint32_t>& orders) {
  std::map<std::size_t, stats::Panel> contexts;
  for (const CommitSeries* line : pool) {
    std::vector<double>& values = contexts[line->source->context].emplace_back(orders.size(), NAN);
    for (std::size_t place = 0, point = 0; point < line->orders.size(); ++place) {
      if (orders[place] == line->orders[point]) values[place] = std::log(line->values[point++]);
    }
  }
  stats::Panel panel;
  for (const auto& [context, own] : contexts) panel.push_back(stats::consensus(own));
  return panel;
}

std::optional<StepSighting> look_for(const SharedStep& step, CommitSeries& line) {
  const std::vector<stats::Move>& moves = line.levels.moves;
  const std::size_t point = line.point_at(step.at);
  const auto next =
      std::ranges::find_if(moves, [&](const stats::Move& one) { return one.latest >= point; });
  const bool replaces = next != moves.end() && next->earliest <= point;
  const auto after_next = replaces ? next + 1 : next;
  const std::size_t start =
      std::max(line.point_at(step.start), next == moves.begin() ? 0 : (next - 1)->to);
  const std::size_t end = std::min(line.point_at(step.end),
                                   after_next == moves.end() ? SIZE_MAX : after_next->from + 1);
  if (start + 2 > point || point + 2 > end) return std::nullopt;
  const std::span<const double> values = line.values;
  const double before = stats::median_of(values.subspan(start, point - start));
  const double after = stats::median_of(values.subspan(point, end - point));
  const double size = step.sign * std::log(after / before);
  if (replaces) {
    // A step in a short series can pass for a slope, which is then about half as high again.
    const double own = step.sign * std::log(next->after / next->before);
    if (own < 0 || own > 2 * size) return std::nullopt;
  }
  const double error =
      line.levels.noise * stats::median_penalty *
      std::sqrt(1 / static_cast<double>(point - start) + 1 / static_cast<double>(end - point));
  const stats::Move move{point - 1,
                         point,
                         before,
                         after,
                         std::clamp(line.point_at(step.earliest), start + 1, point),
                         std::clamp(line.point_at(step.latest), point, end - 1)};
  return StepSighting{&line,    move, static_cast<std::size_t>(next - moves.begin()),
                      replaces, size, error};
}

void adopt(const StepSighting& sighting) {
  stats::Levels& levels = sighting.line->levels;
  std::vector<stats::Move>& moves = levels.moves;
  const std::size_t index = sighting.index;
  if (!sighting.replaces) moves.emplace(moves.begin() + static_cast<std::ptrdiff_t>(index));
  moves[index] = sighting.move;
  if (index == 0) levels.first = sighting.move.before;
  if (index > 0 && !sighting.replaces) moves[index - 1].after = sighting.move.before;
  (index + 1 < moves.size() ? moves[index + 1].before : levels.last) = sighting.move.after;
}

void hand_out(const SharedStep& step, const Pool& pool, double smallest) {
  std::vector<StepSighting> sightings;
  std::vector<double> sizes;
  for (CommitSeries* line : pool) {
    if (const auto sighting = look_for(step, *line)) {
      sightings.push_back(*sighting);
      sizes.push_back(sighting->size);
    }
  }
  if (sightings.size() < 2) return;
  const double usual = stats::median(sizes);
  if (usual < smallest) return;
  for (StepSighting& one : sightings) {
    const double slack = same_size * one.error;
    if (one.size <= least_support * one.error || one.size < usual - slack) continue;
    // The largest of several noisy sizes would fail a gate that the step itself passes.
    if (one.size <= usual + slack) one.move.after = one.move.before * std::exp(step.sign * usual);
    adopt(one);
  }
}

}  // namespace

stats::SharedNoise shared_noise_of(const std::vector<const Pool*>& pools) {
  constexpr std::size_t enough_pools = 50;
  stats::SharedNoise noise;
  for (std::size_t i = 0; i < pools.size(); i += 1 + pools.size() / enough_pools)
    noise.add(panel_of(*pools[i], orders_of(*pools[i])));
  return noise;
}

void add_shared_steps(const Pool& pool, double alpha, double share,
                      const stats::SharedNoise& noise) {
  const std::vector<std::uint32_t> orders = orders_of(pool);
  const double smallest = std::max(std::log1p(share), 1e-9);
  const std::vector<stats::Move> moves =
      stats::shared_moves(panel_of(pool, orders), alpha, smallest, noise);
  for (std::size_t i = 0; i < moves.size(); ++i) {
    const stats::Move& move = moves[i];
    if (move.is_drift()) continue;
    hand_out({i > 0 ? orders[moves[i - 1].to] : 0, orders[move.to],
              i + 1 < moves.size() ? orders[moves[i + 1].from + 1] : UINT32_MAX,
              orders[move.earliest], orders[move.latest], move.after > move.before ? 1.0 : -1.0},
             pool, smallest);
  }
}

}  // namespace benched
