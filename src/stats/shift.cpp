// A confidence sequence by betting. To test that the centre is at most c, a gambler stakes a share
// of their wealth on each difference lying above c. If the differences are symmetric about c, the
// game is fair, and by Ville's inequality the wealth ever reaches 1/alpha with probability at most
// alpha. The bound is the largest c that is refuted so.
//
// It assumes only that symmetry. Running the two sides in random order guarantees it for equal
// code, whatever the tails, the drift or the dependence between pairs. The payoff is the difference
// clipped at a scale taken from earlier pairs, so an outlier counts no more than any clear win.
// For a mean nothing is clipped: the payoff is a share of the largest distance so far.
#include "benched/stats/shift.h"

#include <algorithm>
#include <array>
#include <vector>

#include "benched/stats/noise.h"
#include "benched/stats/summary.h"

namespace benched::stats {
namespace {

/// The best stake depends on the unknown effect, so the wealth is split evenly among these.
constexpr std::array stakes{0.05, 0.12, 0.25, 0.45, 0.7, 0.95};

/// In median absolute deviations. It keeps about 90% of the mean's efficiency on normal noise.
constexpr double clip = 1.5;

/// Until then only the sign counts.
constexpr std::size_t first_scale_at = 4;

/// The spread of fewer is too wild even for a rough guide.
constexpr std::size_t first_error_at = 8;

constexpr int bisections = 40;

class Game {
 public:
  Game(std::span<const double> differences, Centre kind) : differences_(differences), kind_(kind) {
    double scale = 0;
    Range range{infinity, -infinity};
    for (std::size_t seen = 0, next_update = first_scale_at; seen < differences.size(); ++seen) {
      if (seen == next_update) {
        scale = clip * median_absolute_deviation(differences.first(seen));
        next_update += std::max<std::size_t>(1, seen / 4);
      }
      scales_.push_back(scale);
      range = {std::min(range.least, differences[seen]), std::max(range.most, differences[seen])};
      ranges_.push_back(range);
    }
  }

  /// In [-1, 1], odd in the distance from the centre, and falling as the centre rises.
  [[nodiscard]] double payoff(std::size_t pair, double centre) const {
    const double distance = differences_[pair] - centre;
    const double scale = kind_ == Centre::mean
                             ? std::max(ranges_[pair].most - centre, centre - ranges_[pair].least)
                             : scales_[pair];
    return distance == 0 ? 0 : distance / std::max(scale, std::abs(distance));
  }

  [[nodiscard]] double total_payoff(double centre) const {
    double total = 0;
    for (std::size_t pair = 0; pair < scales_.size(); ++pair) total += payoff(pair, centre);
    return total;
  }

  /// `side` is 1 to bet on differences above the centre, and -1 on those below.
  [[nodiscard]] double wealth(double centre, double side) const {
    std::array<double, stakes.size()> logarithms{};
    for (std::size_t pair = 0; pair < scales_.size(); ++pair) {
      const double won = side * payoff(pair, centre);
      for (std::size_t i = 0; i < stakes.size(); ++i)
        logarithms.at(i) += std::log1p(stakes.at(i) * won);
    }
    for (double& value : logarithms) value = std::exp(value);
    return mean(logarithms);
  }

 private:
  struct Range {
    double least;
    double most;
  };

  std::span<const double> differences_;
  Centre kind_;
  std::vector<double> scales_;
  std::vector<Range> ranges_;
};

/// Where `holds` stops being true on the way from `inside` to `outside`.
double boundary(double inside, double outside, const auto& holds) {
  for (int step = 0; step < bisections; ++step) {
    const double middle = (inside + outside) / 2;
    (holds(middle) ? inside : outside) = middle;
  }
  return outside;
}

}  // namespace

Shift paired_shift(std::span<const double> differences, double alpha, Centre centre) {
  if (differences.empty()) return {};
  const Game game(differences, centre);
  const auto [least, most] = std::ranges::minmax(differences);
  // Beyond these, every payoff is clipped.
  const double margin = 2 * clip * (most - least) + 1e-12 * std::max({1.0, -least, most});
  const double bottom = least - margin;
  const double top = most + margin;

  Shift shift;
  // The total payoff can be zero over a stretch, as the median of an even count is.
  shift.estimate = (boundary(least, most, [&](double at) { return game.total_payoff(at) > 0; }) +
                    boundary(most, least, [&](double at) { return game.total_payoff(at) < 0; })) /
                   2;
  if (differences.size() >= first_error_at) {
    constexpr double deviations_per_error = 1.4826 * 1.15;
    shift.standard_error = deviations_per_error * median_absolute_deviation(differences) /
                           std::sqrt(static_cast<double>(differences.size()));
  }
  if (centre == Centre::mean) {
    shift.estimate = mean(differences);
    if (differences.size() >= first_error_at)
      shift.standard_error =
          standard_deviation(differences) / std::sqrt(static_cast<double>(differences.size()));
  }
  const auto bound = [&](double far, double side) {
    const auto is_possible = [&](double at) { return game.wealth(at, side) < 1 / alpha; };
    return is_possible(far) ? -side * infinity : boundary(shift.estimate, far, is_possible);
  };
  if (differences.size() >= fewest_pairs(alpha)) {
    shift.low = bound(bottom, 1);
    shift.high = bound(top, -1);
  }
  return shift;
}

Shift stratified_shift(std::span<const double> differences, std::size_t strata, double alpha) {
  const std::size_t sets = differences.size() / strata;
  if (sets == 0) return {};
  Shift shift{mean(differences.first(sets * strata))};
  if (sets == 1) return shift;
  double variance = 0;
  for (std::size_t stratum = 0; stratum < strata; ++stratum) {
    std::vector<double> own(sets);
    for (std::size_t set = 0; set < sets; ++set) own[set] = differences[set * strata + stratum];
    variance += std::pow(standard_deviation(own), 2) / static_cast<double>(strata);
  }
  const Noise noise{std::sqrt(variance / static_cast<double>(sets * strata)),
                    static_cast<double>(strata * (sets - 1))};
  // These sum to 1. Two sets can seldom prove anything, so they get little.
  const double share = sets == 2 ? 0.05 : 1.9 / static_cast<double>(sets * (sets - 1));
  const double margin = noise.margin(share * alpha);
  return {shift.estimate, shift.estimate - margin, shift.estimate + margin, noise.standard_error};
}

std::size_t fewest_pairs(double alpha) {
  std::array<double, stakes.size()> wealth{};
  wealth.fill(1);
  std::size_t pairs = 0;
  for (; mean(wealth) < 1 / alpha; ++pairs) {
    for (std::size_t i = 0; i < stakes.size(); ++i) wealth.at(i) *= 1 + stakes.at(i);
  }
  return pairs;
}

std::size_t fewest_equal_pairs(double alpha) {
  // At worst a reading is a coin toss between two values, and n pairs then split them perfectly
  // with probability 4^-n. That may add a tenth to alpha.
  return static_cast<std::size_t>(std::ceil(std::log(10 / alpha) / std::log(4)));
}

}  // namespace benched::stats
