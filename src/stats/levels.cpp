// Cuts are proposed freely, on a running median that no outlier or pair of outliers can move. Then
// each is placed between its neighbours and tested against them, and the weakest go, until all that
// are left would be rare as the best of a whole series of noise. It assumes that the noise of one
// point is independent of the next: noise that lasts for several points is a level.
#include "benched/stats/levels.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "benched/stats/noise.h"
#include "benched/stats/summary.h"
#include "drift.h"
#include "running_sums.h"
#include "step_evidence.h"

namespace benched::stats {
namespace {

using Values = std::span<const double>;
/// Where each level starts, and then the end of the series.
using Cuts = std::vector<std::size_t>;

/// How many independent tries a search amounts to, in units of log(points) squared: for a level at
/// an end of the series, and for each place where one fits in the middle. Simulation gave them.
constexpr double tries_at_end = 1.8;
constexpr double tries_in_middle = 12;

/// A cut is proposed when it explains this many variances for each unit of evidence that it needs.
/// That saves time, and decides nothing.
constexpr double explained_per_evidence = 1.4;
/// The running median blunts a short level, which a witness may still vouch for.
constexpr double explained_with_witness = 0.5;

/// In standard deviations: how much worse a place may fit and still be plausible.
constexpr double plausible_misfit = 3;

/// In standard deviations from the running median.
constexpr double outlier_distance = 3;

/// Of five, without branches.
std::vector<double> running_median(Values series) {
  constexpr std::size_t width = 5;
  std::vector<double> smooth;
  smooth.reserve(series.size());
  for (std::size_t i = 0; i < series.size(); ++i) {
    const Values at = series.subspan(std::min(i - std::min(i, width / 2), series.size() - width));
    const double one = std::max(std::min(at[0], at[1]), std::min(at[2], at[3]));
    const double other = std::min(std::max(at[0], at[1]), std::max(at[2], at[3]));
    smooth.push_back(std::clamp(at[4], std::min(one, other), std::max(one, other)));
  }
  return smooth;
}

double chance_for_each(double tries, double points, double alpha) {
  return alpha / (tries * std::pow(std::log(points), 2));
}

Levels steady(Values series, double noise) {
  const double level = median_of(series);
  return {{}, level, level, noise};
}

class Search {
 public:
  Search(Values series, double alpha, double smallest, const Witness* witness)
      : series_(series),
        smooth_(running_median(series)),
        sums_(smooth_),
        noise_(witness != nullptr ? witness->noise : rough_noise(series)),
        witness_(witness),
        alpha_(alpha),
        smallest_(smallest) {}

  Levels run() {
    Cuts cuts{0};
    propose(0, series_.size(), cuts);
    while (prune(cuts)) {
    }
    std::vector<Move> steps;
    for (std::size_t i = 1; i + 1 < cuts.size(); ++i)
      steps.push_back(step_at(cuts[i - 1], cuts[i], cuts[i + 1]));
    if (steps.empty()) {
      const auto drift = whole_drift(series_, needed(0, series_.size()));
      if (!drift || std::abs(drift->after - drift->before) < smallest_)
        return steady(series_, noise_);
      return {{*drift}, drift->before, drift->after, noise_};
    }

    std::vector<double> tame;
    std::vector<double> gaps;
    const double reach = outlier_distance * noise_;
    for (std::size_t i = 0; i < series_.size(); ++i) {
      tame.push_back(std::clamp(series_[i], smooth_[i] - reach, smooth_[i] + reach));
      if (!std::ranges::binary_search(cuts, i)) gaps.push_back(tame[i] - tame[i - 1]);
    }
    const double noise = standard_deviation(gaps) / std::numbers::sqrt2;
    std::vector<Move> moves = witness_ != nullptr
                                  ? with_drifts(steps, tame, std::max(noise, noise_), Favour::steps)
                                  : with_drifts(steps, tame, noise, Favour::neither);
    const double first = moves.front().before;
    const double last = moves.back().after;
    std::erase_if(moves,
                  [&](const Move& one) { return std::abs(one.after - one.before) < smallest_; });
    return {std::move(moves), first, last, noise};
  }

 private:
  /// The stretch [start, end) within a longer one.
  struct Window {
    std::size_t start = 0;
    std::size_t end = 0;
    double explained = 0;
    double gap = 0;
  };

  [[nodiscard]] Values slice(std::size_t start, std::size_t end) const {
    return series_.subspan(start, end - start);
  }
  [[nodiscard]] double level(std::size_t start, std::size_t end) const {
    return median_of(slice(start, end));
  }

  /// Takes `window` for `best` if it differs more from the rest of [start, end).
  void consider(Window window, std::size_t start, std::size_t end, Window& best) const {
    const auto inside = static_cast<double>(window.end - window.start);
    const auto outside = static_cast<double>(end - start) - inside;
    const double sum = sums_.sum(window.start, window.end);
    window.gap = sum / inside - (sums_.sum(start, end) - sum) / outside;
    window.explained = window.gap * window.gap * inside * outside / (inside + outside);
    if (window.explained > best.explained) best = window;
  }

  [[nodiscard]] Window best_tail(std::size_t start, std::size_t end) const {
    Window best{start + shortest_level, end};
    for (std::size_t cut = start + shortest_level; cut + shortest_level <= end; ++cut)
      consider({cut, end}, start, end, best);
    return best;
  }

  /// A change that was soon undone hides from any single cut.
  [[nodiscard]] Window best_middle(std::size_t start, std::size_t end) const {
    Window best;
    for (std::size_t length = shortest_level; length < end - start; length += 1 + length / 3) {
      for (std::size_t at = start + shortest_level; at + length + shortest_level <= end;
           at += 1 + length / 8)
        consider({at, at + length}, start, end, best);
    }
    return best;
  }

  /// Appends the cuts within [start, end), and `end`.
  void propose(std::size_t start, std::size_t end, Cuts& cuts) const {
    Cuts open{end};
    while (!open.empty()) {
      end = open.back();
      const auto counts = [&](const Window& window) {
        return std::abs(window.gap) > smallest_ / 2 &&
               window.explained >
                   (witness_ != nullptr ? explained_with_witness : explained_per_evidence) *
                       noise_ * noise_ * needed(window.start, window.end);
      };
      if (const Window tail = best_tail(start, end); counts(tail)) {
        open.push_back(tail.start);
      } else if (const Window middle = best_middle(start, end); counts(middle)) {
        open.push_back(middle.end);
        open.push_back(middle.start);
      } else {
        cuts.push_back(start = end);
        open.pop_back();
      }
    }
  }

  /// For each place from start + shortest_level on, how badly a step there fits the two levels that
  /// `cut` makes. By absolute distance, so that a point counts no more than the step is high.
  [[nodiscard]] std::vector<double> misfits(std::size_t start, std::size_t cut,
                                            std::size_t end) const {
    const double before = level(start, cut);
    const double after = level(cut, end);
    std::vector<double> costs{0};
    for (const double value : slice(start + shortest_level, end - shortest_level))
      costs.push_back(costs.back() + std::abs(value - before) - std::abs(value - after));
    return costs;
  }

  [[nodiscard]] std::size_t best_place(std::size_t start, std::size_t end) const {
    std::size_t cut = best_tail(start, end).start;
    for (int round = 0; round < 2; ++round) {
      const std::vector<double> costs = misfits(start, cut, end);
      cut = start + shortest_level + (std::ranges::min_element(costs) - costs.begin());
    }
    return cut;
  }

  [[nodiscard]] Move step_at(std::size_t start, std::size_t cut, std::size_t end) const {
    const std::vector<double> costs = misfits(start, cut, end);
    const std::size_t first = start + shortest_level;
    const auto fits = [&](double cost) {
      return cost <= costs[cut - first] + plausible_misfit * noise_;
    };
    const std::size_t earliest = std::ranges::find_if(costs, fits) - costs.begin();
    std::size_t latest = costs.size() - 1;
    while (!fits(costs[latest])) --latest;
    return {cut - 1, cut, level(start, cut), level(cut, end), first + earliest, first + latest};
  }

  /// The evidence that a search seldom finds in noise for a level like [start, end).
  [[nodiscard]] double needed(std::size_t start, std::size_t end) const {
    const auto count = static_cast<double>(series_.size());
    const double tries = start == 0 || end == series_.size()
                             ? tries_at_end
                             : tries_in_middle * count / static_cast<double>(end - start);
    return -std::log(chance_for_each(tries, count, alpha_));
  }

  [[nodiscard]] double margin(std::size_t start, std::size_t cut, std::size_t end) const {
    const double evidence = witness_ != nullptr ? witness_->evidence(start, cut, end)
                                                : step_evidence(slice(start, cut), slice(cut, end));
    return evidence - std::max(needed(start, cut), needed(cut, end));
  }

  /// Moves each cut to its best place, and drops those that fail and are weaker than their
  /// neighbours. Returns whether any went.
  bool prune(Cuts& cuts) const {
    for (std::size_t i = 1; i + 1 < cuts.size(); ++i)
      cuts[i] = best_place(cuts[i - 1], cuts[i + 1]);
    std::vector<double> margins(cuts.size());
    for (std::size_t i = 1; i + 1 < cuts.size(); ++i)
      margins[i] = margin(cuts[i - 1], cuts[i], cuts[i + 1]);
    Cuts kept;
    for (std::size_t i = 0; i < cuts.size(); ++i) {
      if (margins[i] >= 0 || margins[i] >= margins[i - 1] || margins[i] > margins[i + 1])
        kept.push_back(cuts[i]);
    }
    const bool dropped = kept.size() < cuts.size();
    cuts = std::move(kept);
    return dropped;
  }

  Values series_;
  std::vector<double> smooth_;
  RunningSums sums_;
  double noise_;
  const Witness* witness_;
  double alpha_;
  double smallest_;
};

}  // namespace

double rough_noise(Values series) {
  constexpr double deviations_per_gap = 1.0484;
  std::vector<double> gaps;
  for (std::size_t i = 1; i < series.size(); ++i)
    gaps.push_back(std::abs(series[i] - series[i - 1]));
  return gaps.empty() ? 0 : deviations_per_gap * median(std::move(gaps));
}

Levels find_levels(Values series, double alpha, double smallest, const Witness& witness) {
  if (series.size() < shortest_series) return steady(series, witness.noise);
  return Search(series, alpha, smallest, &witness).run();
}

Levels find_levels(Values series, double alpha, double smallest) {
  if (series.size() < shortest_series) return steady(series, rough_noise(series));
  return Search(series, alpha, smallest, nullptr).run();
}

Levels exact_levels(Values series, double smallest) {
  Levels levels{{}, series.front(), series.front()};
  for (std::size_t i = 1; i < series.size(); ++i) {
    if (std::abs(series[i] - levels.last) <= smallest) continue;
    levels.moves.push_back({i - 1, i, levels.last, series[i], i, i});
    levels.last = series[i];
  }
  return levels;
}

std::optional<Move> newest_step(Values series, double alpha, double smallest) {
  constexpr std::size_t longest = 4;
  constexpr std::size_t most_before = 50;
  std::optional<Move> found;
  for (std::size_t length = 1; length <= longest && length + shortest_level <= series.size();
       ++length) {
    const std::size_t cut = series.size() - length;
    const Values old = series.first(cut).last(std::min(cut, most_before));
    const double before = median_of(old);
    const double after = median_of(series.last(length));
    const double gap = after - before;
    const auto has_moved = [&](double value) { return (value - before) / gap > 0.5; };
    if (std::abs(gap) <= smallest || !std::ranges::all_of(series.last(length), has_moved)) continue;
    const auto count = static_cast<double>(old.size());
    const Noise noise{standard_deviation(old) * median_penalty *
                          std::sqrt(1 / count + 1 / static_cast<double>(length)),
                      count - 1};
    if (std::abs(gap) > noise.margin(alpha / 2 / longest))
      found = {cut - 1, cut, before, after, cut, cut};
  }
  return found;
}

double detectable_step(std::size_t points, double noise, double alpha) {
  const auto count = static_cast<double>(points);
  const double after = std::min(std::floor(count / 2), 10.0);
  const Noise error{noise * median_penalty * std::sqrt(1 / after + 1 / (count - after)), count - 2};
  return error.margin(chance_for_each(tries_at_end, count, alpha) / 2) + error.standard_error;
}

}  // namespace benched::stats
