#include "benched/stats/panel.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "benched/stats/summary.h"
#include "step_evidence.h"

namespace benched::stats {
namespace {

/// In standard deviations, the most that one value may count for.
constexpr double consensus_reach = 2.5;
constexpr double evidence_reach = 3;

std::vector<double> present(std::span<const double> values) {
  std::vector<double> kept;
  kept.reserve(values.size());
  std::ranges::copy_if(values, std::back_inserter(kept),
                       [](double value) { return !std::isnan(value); });
  return kept;
}

/// A few points tell a series' noise poorly, so it counts as the usual one unless it is far above
/// that.
struct PanelNoise {
  explicit PanelNoise(const Panel& panel) {
    for (const std::vector<double>& series : panel) each.push_back(rough_noise(present(series)));
    usual = median(each);
    for (double& noise : each) {
      weights.push_back(noise > 2 * usual ? std::pow(2 * usual / noise, 2) : 1);
      noise = std::max(noise, usual);
    }
  }

  double usual = 0;
  std::vector<double> each;
  std::vector<double> weights;
};

std::vector<double> average(const Panel& panel, const std::vector<double>& levels,
                            const PanelNoise& noise) {
  std::vector<double> common(panel.front().size(), NAN);
  std::vector<double> column(panel.size());
  for (std::size_t place = 0; place < common.size(); ++place) {
    for (std::size_t i = 0; i < panel.size(); ++i) column[i] = panel[i][place] - levels[i];
    const double middle = median(present(column));
    double sum = 0;
    double weight = 0;
    for (std::size_t i = 0; i < panel.size(); ++i) {
      if (std::isnan(column[i])) continue;
      const double reach = consensus_reach * noise.each[i];
      sum += noise.weights[i] * std::clamp(column[i] - middle, -reach, reach);
      weight += noise.weights[i];
    }
    common[place] = middle + (weight > 0 ? sum / weight : 0);
  }
  return common;
}

/// Two stretches of one series.
struct Contrast {
  Contrast(std::span<const double> before, std::span<const double> after)
      : gap(mean(after) - mean(before)),
        information(
            1 / (1 / static_cast<double>(before.size()) + 1 / static_cast<double>(after.size()))),
        freedom(static_cast<double>(before.size() + after.size() - 2)) {
    for (const auto side : {before, after})
      variance +=
          std::pow(standard_deviation(side), 2) * static_cast<double>(side.size() - 1) / freedom;
  }

  double gap;
  /// The variance of one point over that of the gap.
  double information;
  double freedom;
  double variance = 0;
};

/// Student's test of the gap within each series, summed over the series.
double shared_evidence(const Panel& panel, const PanelNoise& noise, std::span<const double> common,
                       double shared_factor, std::size_t start, std::size_t cut, std::size_t end) {
  double sum = 0;
  double weight = 0;
  double variance = 0;
  double uncertainty = 0;
  for (std::size_t i = 0; i < panel.size(); ++i) {
    const std::span<const double> series = panel[i];
    std::vector<double> values = present(series.subspan(start, end - start));
    const std::size_t first = present(series.subspan(start, cut - start)).size();
    if (first < 2 || values.size() - first < 2) continue;
    const double middle = median(values);
    const double reach = evidence_reach * noise.each[i];
    for (double& value : values) value = std::clamp(value - middle, -reach, reach);
    const std::span<const double> both = values;
    const Contrast own(both.first(first), both.subspan(first));
    const double share = noise.weights[i] * own.information;
    const double part = share * noise.weights[i] * own.variance;
    sum += share * own.gap;
    weight += share;
    variance += part;
    uncertainty += part * part / own.freedom;
  }
  if (uncertainty == 0) return 0;
  // This panel may share more noise than the others do.
  const Contrast whole(common.subspan(start, cut - start), common.subspan(cut, end - cut));
  const double surely_shared =
      whole.variance / whole.information / (1 + std::sqrt(2 / whole.freedom));
  const double error =
      std::sqrt(std::max(shared_factor * variance / weight / weight, surely_shared));
  return evidence_of_score(std::abs(sum) / weight / error, variance * variance / uncertainty) -
         std::numbers::ln2;
}

}  // namespace

std::vector<double> consensus(const Panel& panel) {
  if (panel.size() == 1) return panel.front();
  const PanelNoise noise(panel);
  std::vector<double> levels(panel.size());
  std::vector<double> common(panel.front().size());
  // A series that starts after a step has its level from the others, the second time.
  for (int round = 0; round < 2; ++round) {
    for (std::size_t i = 0; i < panel.size(); ++i) {
      std::vector<double> rest = panel[i];
      std::ranges::transform(rest, common, rest.begin(), std::minus());
      levels[i] = median(present(rest));
    }
    common = average(panel, levels, noise);
  }
  return common;
}

void SharedNoise::add(const Panel& panel) {
  constexpr std::size_t most_places = 50;
  const std::size_t length = panel.front().size();
  const double deviation = std::numbers::sqrt2 * PanelNoise(panel).usual;
  if (panel.size() < 2 || !(deviation > 0)) return;
  places_.resize(std::max(places_.size(), std::min(length - 1, most_places)));
  for (std::size_t back = 0; back < std::min(length - 1, most_places); ++back) {
    double sum = 0;
    for (const std::vector<double>& series : panel) {
      const double gap = (series[length - 1 - back] - series[length - 2 - back]) / deviation;
      if (std::isnan(gap)) continue;
      const double tame = std::clamp(gap, -evidence_reach, evidence_reach);
      sum += tame;
      places_[back].of_each += tame * tame;
    }
    places_[back].of_sums += sum * sum;
    ++gaps_;
  }
}

/// The median over the places, since a real step is shared too.
double SharedNoise::factor() const {
  std::vector<double> ratios;
  for (const auto& [of_sums, of_each] : places_) {
    if (of_each > 0) ratios.push_back(of_sums / of_each);
  }
  // Within this of 1, the ratio is mostly chance.
  const double chance = 3 * std::sqrt(2 / gaps_);
  return ratios.empty() || median(ratios) < 1 + chance ? 1 : median(ratios);
}

std::vector<Move> shared_moves(const Panel& panel, double alpha, double smallest,
                               const SharedNoise& shared) {
  const std::vector<double> common = consensus(panel);
  if (panel.size() == 1) return find_levels(common, alpha, smallest).moves;
  const PanelNoise noise(panel);
  double values = 0;
  for (const std::vector<double>& series : panel)
    values += static_cast<double>(present(series).size());
  const Witness witness{
      noise.usual * std::sqrt(static_cast<double>(common.size()) / values),
      [&, factor = shared.factor()](std::size_t start, std::size_t cut, std::size_t end) {
        return shared_evidence(panel, noise, common, factor, start, cut, end);
      }};
  return find_levels(common, alpha, smallest, witness).moves;
}

}  // namespace benched::stats
