#include "benched/analysis/paired.h"

#include <algorithm>
#include <set>

#include "benched/analysis/counts.h"
#include "benched/analysis/placements.h"
#include "benched/analysis/verdict.h"
#include "benched/stats/summary.h"
#include "pair_statistics.h"

namespace benched {
namespace {

/// A shared core may say "unchanged" only while sequential pairs bound the change within this.
constexpr double hidden_change_limit = 0.15;
/// For each bound of a screening. It fails nothing, so it takes no part of the allowance.
constexpr double screening_alpha = 0.025;
constexpr double same_work_limit = 0.001;
constexpr std::size_t parts_for_other_work = 256;

/// In a few milliseconds caches stay cold and threads barely meet, which shows a large change but
/// understates it. Long pairs give the size. They are too few for an interval, so it only widens.
Estimate sized(Estimate estimate, const ComparedMetric& compared) {
  const Pairs pairs =
      complete_pairs(compared.base, compared.head, compared.metric.measure, Length::long_pairs);
  if (pairs.base.size() < fewest_long_pairs || compared.metric.statistic != Statistic::median ||
      !estimate.excludes_zero())
    return estimate;
  const Scale scale(pairs.base, pairs.head);
  estimate.change = scale
                        .estimate({stats::median(differences_of(pairs, scale))},
                                  compared.base_reading.value, compared.metric.statistic)
                        .change;
  estimate.low = std::min(estimate.low, estimate.change);
  estimate.high = std::max(estimate.high, estimate.change);
  return estimate;
}

/// But for the rounding of an average over differing numbers of iterations.
bool all_equal(const std::vector<double>& values) {
  const auto [least, most] = std::ranges::minmax(values);
  return most - least <= 1e-9 * std::abs(most);
}

/// Whether both have exact instructions, and all but the same.
bool do_same_work(const Measurement& base, const Measurement& head) {
  return std::abs(ratio_of_instructions(base, head).value_or(0) - 1) <= same_work_limit;
}

/// Equal counts excuse a wide interval, but never an estimate that is over the threshold.
bool passes_screening(const Estimate& estimate, const ComparedMetric& compared) {
  return compared.toward_worse(estimate).change <= compared.allowance() &&
         rules_out_hidden_change(estimate, compared);
}

}  // namespace

double alpha_for(double confidence, std::size_t intervals) {
  return (1 - confidence) / 2 / static_cast<double>(std::max<std::size_t>(intervals, 1));
}

bool has_shared_samples(const Metric& metric) {
  return metric.statistic == Statistic::median &&
         (metric.measure == time_measure || metric.measure == cpu_time_measure);
}

std::size_t parts_for_each(const Measurement& base, const Measurement& head) {
  const bool has_tried_counts = head.counted(instructions_measure) || !head.uncounted.empty();
  return has_tried_counts && !do_same_work(base, head) ? parts_for_other_work : 1;
}

std::size_t count_parts(const Measurement& base, const Measurement& head, const Policy& policy,
                        bool shares_core) {
  std::vector<Metric> metrics = policy.metrics_for(head);
  std::erase_if(metrics,
                [&](const Metric& one) { return head.counted(one.measure) == Counted::exact; });
  return parts_for_each(base, head) *
         (metrics.size() +
          (shares_core && std::ranges::any_of(metrics, has_shared_samples) ? 1 : 0));
}

std::optional<Estimate> estimate_from(PairSchedule schedule, const ComparedMetric& compared,
                                      double alpha) {
  const bool shared = schedule == PairSchedule::shared_core;
  if (shared && !has_shared_samples(compared.metric)) return std::nullopt;
  const Pairs pairs = complete_pairs(compared.base, compared.head,
                                     shared ? shared_cpu_time_measure : compared.metric.measure,
                                     Length::short_pairs);
  if (pairs.base.empty()) return std::nullopt;

  const Scale scale(pairs.base, pairs.head);
  const std::vector<double> differences = differences_of(pairs, scale);
  const bool is_exact = differences.size() >= stats::fewest_equal_pairs(alpha) &&
                        all_equal(pairs.base) && all_equal(pairs.head);
  const double exact = all_equal({pairs.base[0], pairs.head[0]}) ? 0 : differences[0];
  Estimate estimate =
      scale.estimate(is_exact ? stats::Shift{exact, exact, exact, 0}
                              : shift_of(compared.metric.statistic, pairs, scale, alpha),
                     compared.base_reading.value, compared.metric.statistic);
  estimate.evidence = shared ? Evidence::shared_core : Evidence::alone;
  if (is_exact && !shared) estimate.evidence = Evidence::exact;
  estimate.pairs = differences.size();
  return estimate;
}

bool schedules_disagree(const Estimate& alone, const Estimate& shared,
                        const ComparedMetric& compared) {
  const double gap = std::abs(alone.change - shared.change);
  return gap > compared.allowance() &&
         gap > disagreement * std::hypot(alone.standard_error, shared.standard_error);
}

bool rules_out_hidden_change(const Estimate& alone, const ComparedMetric& compared) {
  const double limit =
      std::max(compared.allowance(), hidden_change_limit * std::abs(compared.base_reading.value));
  return compared.toward_worse(alone).high <= limit;
}

Estimate deciding_estimate(const Estimate& alone, const std::optional<Estimate>& shared,
                           const ComparedMetric& compared) {
  if (!shared) return alone;
  // A shared core hides sleeping and misses of the last-level cache, so alone is the truth.
  if (alone.low > shared->high || alone.high < shared->low) return alone;
  const bool disagree = schedules_disagree(alone, *shared, compared);
  const bool fails_alone = decide(alone, compared).verdict == Verdict::regressed;
  const Verdict on_shared = decide(*shared, compared).verdict;
  const bool fails_shared = on_shared == Verdict::regressed;
  if (fails_alone != fails_shared) return fails_alone ? alone : *shared;
  if (disagree) return alone;
  if (on_shared == Verdict::unchanged && !rules_out_hidden_change(alone, compared)) return alone;
  return shared->high - shared->low < alone.high - alone.low ? *shared : alone;
}

std::optional<Screening> screen(const ComparedMetric& compared) {
  if (!do_same_work(*compared.base, *compared.head) || !is_timed(compared) ||
      compared.metric.statistic != Statistic::median)
    return std::nullopt;
  const auto alone = estimate_from(PairSchedule::alone, compared, screening_alpha);
  if (!alone || alone->evidence == Evidence::exact) return std::nullopt;
  const Estimate worse = compared.toward_worse(*alone);
  // One that is over the threshold gets as many pairs again, in which noise may settle.
  const bool looks_changed =
      (worse.change > compared.allowance() &&
       (worse.low > 0 || alone->pairs >= 2 * fewest_pairs_to_screen())) ||
      worse.high < -hidden_change_limit * std::abs(compared.base_reading.value);
  return Screening{*alone, looks_changed, !looks_changed && passes_screening(*alone, compared)};
}

std::size_t fewest_pairs_to_screen() { return stats::fewest_pairs(screening_alpha); }

Estimate final_estimate(const ComparedMetric& compared, double alpha) {
  if (is_counted(*compared.base, *compared.head, compared.metric.measure))
    return estimate_of_counts(compared, alpha);
  const Estimate as_built = sized(
      deciding_estimate(
          estimate_from(PairSchedule::alone, compared, alpha).value_or(Estimate{Evidence::alone}),
          estimate_from(PairSchedule::shared_core, compared, alpha), compared),
      compared);
  const auto placed = estimate_over_placements(compared, as_built, alpha);
  const Estimate best = placed.value_or(as_built);
  const Verdict verdict = verdict_of(best, compared);
  const auto screening = screen(compared);
  // Equal counts never overrule a change that is certain.
  if (!screening || verdict != Verdict::inconclusive) return best;
  Estimate clear = screening->estimate;
  if (placed) {
    clear = estimate_over_placements(compared, as_built, screening_alpha).value_or(best);
    if (!passes_screening(clear, compared)) return best;
  } else if (!screening->is_clear) {
    return best;
  }
  clear.evidence = Evidence::counts;
  clear.is_placement_effect = false;
  return clear;
}

Estimator paired_estimator(const Run& base, const Run& head, const Policy& policy) {
  std::map<std::string, const Measurement*> in_base;
  for (const Measurement& benchmark : base.measurements) {
    if (benchmark.ok()) in_base[benchmark.id] = &benchmark;
  }
  // Each shard has an equal part of the allowance, so a batch's verdicts are those of its shards.
  std::map<std::int64_t, std::size_t> intervals;
  for (const Measurement& benchmark : head.measurements) {
    if (!benchmark.ok() || !in_base.contains(benchmark.id)) continue;
    intervals[benchmark.shard.value_or(0)] +=
        head.header.shard_count() *
        count_parts(*in_base[benchmark.id], benchmark, policy,
                    benchmark.measures.contains(shared_cpu_time_measure));
  }
  // Looking at only a part of the suite afterwards does not make chance any rarer.
  const auto at_least = [&](std::int64_t shard, std::int64_t planned) {
    intervals[shard] = std::max(intervals[shard], static_cast<std::size_t>(planned));
  };
  at_least(0, head.header.pair.value_or(Pair{}).intervals);
  for (const Shard& shard : head.header.shards) at_least(shard.number, shard.intervals);
  return [intervals, confidence = policy.confidence](const ComparedMetric& compared) {
    const auto found = intervals.find(compared.head->shard.value_or(0));
    const std::size_t own = parts_for_each(*compared.base, *compared.head);
    const std::size_t all = std::max(found != intervals.end() ? found->second : 0, own);
    return final_estimate(compared, static_cast<double>(own) * alpha_for(confidence, all));
  };
}

bool are_paired(const RunHeader& base, const RunHeader& head) {
  return base.pair && head.pair && base.pair->id == head.pair->id && base.run_id != head.run_id;
}

}  // namespace benched
