// A round gives one sample on each side, taken so close together that the machine's noise is mostly
// the same in both and drops out of their difference. Each round has new processes in random order,
// so the differences are assumed independent, and symmetric about zero for equal code.
//
// Every statistic is turned into such differences, which stats/shift.cpp makes an interval of:
//
//     median          the logarithm of each round's ratio, with the extremes trimmed
//     mean, ops       each round's difference, none trimmed
//     min, p95, max   that statistic's ratio within each block of rounds, none trimmed
#include "benched/analysis/rounds.h"

#include <algorithm>

#include "benched/analysis/counts.h"
#include "benched/analysis/verdict.h"
#include "benched/model/comparability.h"
#include "benched/stats/summary.h"

namespace benched {
namespace {

/// One round says nothing of a tail, so quantiles are taken over blocks of rounds. A block has
/// whole sets, and so every offset of the placements.
constexpr std::size_t rounds_in_a_block = 2 * stats::set_size;

/// Both sides' samples of one measure, round by round.
struct Rounds {
  std::vector<double> base;
  std::vector<double> head;
};

/// A placement may have several pairs of samples, which together are one round.
Rounds read_rounds(const Measures& base, const Measures& head, const std::string& name) {
  std::map<std::int64_t, std::array<std::vector<double>, 2>> by_round;
  for (const std::size_t side : {0, 1}) {
    const Measures& measures = side == 0 ? base : head;
    if (!measures.contains(name)) return {};
    const Measure& measure = measures.at(name);
    if (!measure.pairing || measure.pairing->indexes.size() != measure.samples.size()) return {};
    for (std::size_t i = 0; i < measure.samples.size(); ++i) {
      if (std::isfinite(measure.samples[i]))
        by_round[measure.pairing->indexes[i]].at(side).push_back(measure.samples[i]);
    }
  }
  Rounds rounds;
  for (const auto& [index, sides] : by_round) {
    std::vector<std::array<double, 2>> pairs;
    for (std::size_t i = 0; i < std::min(sides[0].size(), sides[1].size()); ++i)
      pairs.push_back({sides[0][i], sides[1][i]});
    if (pairs.empty()) continue;
    const auto [before, after] = stats::median_pair(std::move(pairs));
    rounds.base.push_back(before);
    rounds.head.push_back(after);
  }
  return rounds;
}

/// A stored pair may also have CPU times from a shared core, which stand for the median of either
/// time. The kind with more rounds is the one that decided, so it is used.
Rounds rounds_of(const Measures& base, const Measures& head, const Metric& metric) {
  Rounds own = read_rounds(base, head, metric.measure);
  if (metric.statistic != Statistic::median ||
      (metric.measure != time_measure && metric.measure != cpu_time_measure))
    return own;
  Rounds shared = read_rounds(base, head, shared_cpu_time_measure);
  return std::move(shared.base.size() > own.base.size() ? shared : own);
}

std::optional<double> quantile_of(Statistic statistic) {
  if (statistic == Statistic::min) return 0;
  if (statistic == Statistic::max) return 1;
  return statistic == Statistic::p95 ? std::optional(0.95) : std::nullopt;
}

stats::Shift median_shift(const Rounds& rounds, const Scale& scale, const stats::Risks& risks,
                          stats::Places places) {
  std::vector<double> differences(rounds.base.size());
  for (std::size_t i = 0; i < differences.size(); ++i)
    differences[i] = scale.difference(rounds.base[i], rounds.head[i]);
  return stats::paired_shift(differences, risks, stats::Extremes::trimmed, places);
}

stats::Shift mean_shift(const Rounds& rounds, const Scale& scale, const stats::Risks& risks,
                        stats::Places places) {
  std::vector<double> differences = rounds.head;
  std::ranges::transform(differences, rounds.base, differences.begin(), std::minus());
  const stats::Shift shift = stats::paired_shift(differences, risks, stats::Extremes::kept, places);
  if (!scale.is_logarithmic()) return shift;
  const auto scaled = [base = stats::mean(rounds.base)](double change) {
    constexpr double nearly_all = -0.999999;
    return std::isinf(change) ? change : std::log1p(std::max(change / base, nearly_all));
  };
  return {scaled(shift.estimate), scaled(shift.low), scaled(shift.high)};
}

/// The estimate is the change over all rounds, which the interval is widened to hold.
stats::Shift quantile_shift(double share, const Rounds& rounds, const Scale& scale,
                            const stats::Risks& risks) {
  const auto difference = [&](std::size_t first, std::size_t count) {
    const auto quantile = [&](std::span<const double> side) {
      const auto part = side.subspan(first, count);
      return stats::quantile({part.begin(), part.end()}, share);
    };
    return scale.difference(quantile(rounds.base), quantile(rounds.head));
  };
  const std::size_t sets_of_blocks = rounds.base.size() / rounds_in_a_block / stats::set_size;
  std::vector<double> differences(sets_of_blocks * stats::set_size);
  for (std::size_t block = 0; block < differences.size(); ++block)
    differences[block] = difference(block * rounds_in_a_block, rounds_in_a_block);
  const stats::Shift shift = stats::paired_shift(differences, risks, stats::Extremes::kept);
  const double whole = difference(0, rounds.base.size());
  return {whole, std::min(shift.low, whole), std::max(shift.high, whole)};
}

stats::Shift shift_of(Statistic statistic, const Rounds& rounds, const Scale& scale,
                      const stats::Risks& risks, stats::Places places) {
  if (const auto share = quantile_of(statistic))
    return quantile_shift(*share, rounds, scale, risks);
  return (statistic == Statistic::median ? median_shift : mean_shift)(rounds, scale, risks, places);
}

/// Equal but for the rounding error of an average over many iterations.
bool all_equal(const std::vector<double>& values) {
  const auto [least, most] = std::ranges::minmax(values);
  return most - least <= 1e-9 * std::abs(most);
}

}  // namespace

stats::Risks risks_of_row(const Policy& policy, const Measurement& head, std::size_t benchmarks) {
  // A row that seems to have changed is measured anew, so it may have two intervals in turn.
  return {.bound = alpha_for(policy.confidence, 1),
          .alarm = alpha_for(policy.confidence, 2 * benchmarks * policy.intervals_of(head))};
}

std::size_t fewest_rounds(Statistic statistic, double risk, stats::Places places) {
  return quantile_of(statistic) ? stats::fewest_differences(risk) * rounds_in_a_block
                                : stats::fewest_differences(risk, places);
}

std::optional<Estimate> estimate_from_rounds(const Measures& base, const Measures& head,
                                             const Metric& metric, double base_value,
                                             const stats::Risks& risks, stats::Places places) {
  const Rounds rounds = rounds_of(base, head, metric);
  const std::size_t count = rounds.base.size();
  if (count == 0) return std::nullopt;
  const Scale scale(rounds.base, rounds.head);
  const double exact = all_equal({rounds.base[0], rounds.head[0]})
                           ? 0
                           : scale.difference(rounds.base[0], rounds.head[0]);
  const bool is_exact =
      count >= stats::fewest_differences(exact == 0 ? risks.bound : risks.alarm) &&
      all_equal(rounds.base) && all_equal(rounds.head);
  Estimate estimate =
      scale.estimate(is_exact ? stats::Shift{exact, exact, exact}
                              : shift_of(metric.statistic, rounds, scale, risks, places),
                     base_value, metric.statistic);
  estimate.evidence = is_exact ? Evidence::exact : Evidence::rounds;
  estimate.rounds = places == stats::Places::distinct ? count - count % stats::set_size : count;
  return estimate;
}

Estimate estimate_of_pair(const ComparedMetric& compared, const stats::Risks& risks) {
  const auto& [base, head, metric, reading, thresholds, verdict_thresholds] = compared;
  if (is_counted(*base, *head, metric.measure)) return estimate_of_counts(compared, risks.alarm);
  const Estimate as_built =
      estimate_from_rounds(base->measures, head->measures, metric, reading.value, risks)
          .value_or(Estimate{Evidence::rounds});
  auto placed = estimate_from_rounds(base->placed, head->placed, metric, reading.value, risks,
                                     stats::Places::distinct);
  if (!placed || !placed->is_bounded() || !compared.is_timed()) return as_built;
  if (placed->evidence == Evidence::exact && placed->change == as_built.change) return *placed;
  placed->evidence = Evidence::placements;
  placed->change_as_built = as_built.change;
  const auto is_changed = [&](const Estimate& one) { return is_change(verdict_of(one, compared)); };
  const bool is_gone = as_built.change < placed->low || as_built.change > placed->high ||
                       !is_changed(Estimate::point(placed->change));
  placed->is_placement_effect =
      seems_changed(as_built, compared) && is_gone && !is_changed(*placed);
  return *placed;
}

Estimator paired_estimator(const Run& head, const Policy& policy) {
  const RunHeader& header = head.header;
  // Use the number of benchmarks from when the pair was measured, since filtering afterwards does
  // not make a false alarm any rarer. Each shard keeps its own number, so a batch has the same
  // verdicts as its shards.
  std::map<std::int64_t, std::int64_t> benchmarks{{0, header.pair.value_or(Pair{}).intervals}};
  for (const Shard& shard : header.shards) benchmarks[shard.number] = shard.intervals;
  // A stored number may count weighted parts and not benchmarks, so it is capped at the suite's
  // size.
  const std::int64_t most = header.counts.benchmarks * header.shard_count();
  return [benchmarks, most, policy](const ComparedMetric& compared) {
    const auto found = benchmarks.find(compared.head->shard.value_or(0));
    const bool is_known = found != benchmarks.end() && found->second > 0;
    return estimate_of_pair(
        compared,
        risks_of_row(policy, *compared.head, is_known ? std::min(found->second, most) : most));
  };
}

bool are_paired(const RunHeader& base, const RunHeader& head) {
  return base.pair && head.pair && base.pair->id == head.pair->id && base.run_id != head.run_id;
}

Run relative_to(const Run& base, Run head) {
  const std::vector<const Measurement*> others = counterparts(base, head);
  const double alpha = alpha_for(0.95, 1);
  for (std::size_t i = 0; i < others.size(); ++i) {
    Measurement& own = head.measurements[i];
    Measures ratios;
    for (const auto& [name, measure] : own.measures) {
      if (others[i] == nullptr || !others[i]->ok() || name == shared_cpu_time_measure) continue;
      const Metric metric{.measure = name};
      const Reading before = read_metric(*others[i], metric).value_or(Reading{});
      const bool are_positive =
          before.value > 0 && read_metric(own, metric).value_or(Reading{}).value > 0;
      if (!are_positive) continue;
      const Estimate change =
          estimate_of_pair(Policy().compared(*others[i], own, metric, before), {alpha, alpha});
      if (change.evidence == Evidence::rounds && change.rounds == 0) continue;
      const auto ratio = [&](double amount) { return 1 + amount / before.value; };
      ratios[name] = with_lone_value({.unit = "×", .better = measure.better}, ratio(change.change));
      if (change.is_bounded()) ratios[name].bounds = Bounds{ratio(change.low), ratio(change.high)};
    }
    own.measures = std::move(ratios);
    own.complexity.reset();
  }
  head.header.machine = {};
  head.header.mode.launcher = head.header.mode.launcher_digest = "";
  for (Shard& shard : head.header.shards) shard.machine = {};
  return head;
}

}  // namespace benched
