#include "benched/analysis/unpaired.h"

#include "benched/analysis/counts.h"
#include "benched/analysis/rechecked.h"
#include "benched/analysis/verdict.h"
#include "benched/model/comparability.h"
#include "benched/stats/summary.h"

namespace benched {
namespace {

Estimate with_noise(double base, double head, const Scale& scale, const stats::Noise& noise,
                    double alpha, Evidence evidence) {
  const double shift = scale.difference(base, head);
  const double margin = noise.margin(alpha);
  Estimate estimate = scale.estimate({shift, shift - margin, shift + margin}, base);
  estimate.evidence = evidence;
  return estimate;
}

std::optional<Estimate> from_own_values(const EarlierReadings& earlier,
                                        const ComparedMetric& compared, double alpha) {
  const Metric& metric = compared.metric;
  if (is_counted(*compared.base, *compared.head, metric.measure))
    return estimate_of_counts(compared, alpha);
  const auto value_of = [&](const Measurement& side) {
    return RunValue::of(read_metric(side, metric).value_or(Reading{}).value,
                        side.measures.at(metric.measure).samples);
  };
  return estimate_unpaired(value_of(*compared.base), value_of(*compared.head),
                           earlier.of(compared.base->id, metric), metric.statistic, alpha);
}

bool is_clearly_faster(const Measure& fast, const Measure& slow) {
  const double low = fast.stats.find("median").value_or(NAN);
  const double high = slow.stats.find("median").value_or(NAN);
  if (fast.stats.find("max") >= slow.stats.find("min")) return false;
  const auto estimate =
      estimate_unpaired(RunValue::of(low, fast.samples), RunValue::of(high, slow.samples), {},
                        Statistic::median, 1 - default_confidence);
  return estimate && decide(*estimate, {.value = low}, std::array{usual_threshold()}).verdict ==
                         Verdict::regressed;
}

}  // namespace

RunValue RunValue::of(double value, std::vector<double> samples) {
  std::erase_if(samples, [](double sample) { return !std::isfinite(sample); });
  const Scale scale(samples, {});
  return {value,
          {stats::standard_deviation(scale.of(samples)), samples.size()},
          scale.is_logarithmic()};
}

std::optional<Estimate> estimate_unpaired(const RunValue& base, const RunValue& head,
                                          std::span<const double> earlier, Statistic statistic,
                                          double alpha) {
  const std::array values{base.value, head.value};
  const Scale run_scale(earlier, values);
  if (const auto noise = stats::noise_between_runs(run_scale.of(earlier)))
    return with_noise(base.value, head.value, run_scale, *noise, alpha, Evidence::history);

  const Scale scale(values, std::array{base.is_relative && head.is_relative ? 1.0 : 0.0});
  const auto spread_of = [&](const RunValue& side) {
    const double unit = side.is_relative && !scale.is_logarithmic() ? side.value : 1;
    return stats::Spread{side.spread.standard_deviation * unit, side.spread.count};
  };
  auto noise = stats::noise_within_runs(spread_of(base), spread_of(head));
  if (!noise || !std::isfinite(noise->standard_error)) return std::nullopt;
  if (statistic != Statistic::mean && statistic != Statistic::ops)
    noise->standard_error *= stats::median_penalty;
  return with_noise(base.value, head.value, scale, *noise, alpha, Evidence::samples);
}

const Run* fastest_run(const std::vector<const Run*>& runs, const std::string& measure) {
  std::multimap<double, std::pair<const Run*, const Measure*>> ranking;
  for (const Run* run : runs) {
    if (run->header.status != RunStatus::success || run->measurements.empty()) continue;
    const auto& measures = run->measurements.front().measures;
    const auto found = measures.find(measure);
    if (found == measures.end()) continue;
    if (const auto median = found->second.stats.find("median"))
      ranking.emplace(*median, std::pair(run, &found->second));
  }
  if (ranking.size() < 2) return nullptr;
  const auto best = ranking.begin()->second;
  const auto is_beaten = [&](const auto& other) {
    return is_clearly_faster(*best.second, *other.second.second);
  };
  return std::all_of(std::next(ranking.begin()), ranking.end(), is_beaten) ? best.first : nullptr;
}

Estimator unpaired_estimator(const Run& base, const Run& head, EarlierReadings earlier,
                             const Policy& policy) {
  std::size_t intervals = 0;
  for (const Measurement& benchmark : head.measurements)
    intervals += policy.intervals_of(benchmark);
  if (head.header.is_single_shard()) intervals *= head.header.shard_count();
  return [earlier = std::move(earlier), alpha = alpha_for(policy.confidence, intervals),
          before = base.header, after = head.header, policy](const ComparedMetric& compared) {
    if (compared.is_timed() && is_same_work(before, *compared.base, after, *compared.head))
      return std::optional(no_change());
    const auto rechecked = estimate_from_recheck(compared, before.run_id, policy);
    if (rechecked && (!policy.significant || rechecked->evidence != Evidence::repeats))
      return rechecked;
    // Repeats cannot tell how far base was off by chance. Earlier runs can, so they take
    // precedence.
    const auto own = from_own_values(earlier, compared, alpha);
    return !rechecked || (own && own->evidence == Evidence::history) ? own : rechecked;
  };
}

}  // namespace benched
