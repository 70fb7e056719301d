#include "unpaired.h"

#include "benched/analysis/counts.h"
#include "benched/analysis/paired.h"
#include "benched/analysis/rechecked.h"
#include "benched/stats/noise.h"
#include "benched/stats/summary.h"

namespace benched {
namespace {

std::vector<double> finite(std::vector<double> values) {
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  return values;
}

std::optional<Estimate> estimate(const EarlierReadings& earlier, const ComparedMetric& compared,
                                 double alpha) {
  if (is_counted(*compared.base, *compared.head, compared.metric.measure))
    return estimate_of_counts(compared, alpha);
  const std::vector<double> sides{
      compared.base_reading.value,
      read_metric(*compared.head, compared.metric).value_or(Reading{}).value};
  const auto with_noise = [&](const Scale& scale, const stats::Noise& noise, Evidence evidence) {
    const double shift = scale.of(sides)[1] - scale.of(sides)[0];
    const double margin = noise.margin(alpha);
    // The sides are already this statistic's values, so there is nothing to invert.
    Estimate result = scale.estimate({shift, shift - margin, shift + margin, noise.standard_error},
                                     sides[0], Statistic::median);
    result.evidence = evidence;
    return result;
  };

  const std::vector<double> past = earlier.of(compared.base->id, compared.metric);
  const Scale run_scale(past, sides);
  if (const auto noise = stats::noise_between_runs(run_scale.of(past))) {
    return with_noise(run_scale, *noise, Evidence::history);
  }
  const auto base = finite(compared.base->measures.at(compared.metric.measure).samples);
  const auto head = finite(compared.head->measures.at(compared.metric.measure).samples);
  const Scale scale(base, head);
  auto noise = stats::noise_within_runs(scale.of(base), scale.of(head));
  if (!noise) return std::nullopt;
  const Statistic statistic = compared.metric.statistic;
  if (statistic != Statistic::mean && statistic != Statistic::ops) {
    noise->standard_error *= stats::median_penalty;
  }
  return with_noise(scale, *noise, Evidence::samples);
}

}  // namespace

Estimator unpaired_estimator(const Run& base, const Run& head, EarlierReadings earlier,
                             const Policy& policy) {
  std::size_t intervals = 0;
  for (const Measurement& benchmark : head.measurements)
    intervals += policy.metrics_for(benchmark).size();
  if (head.header.is_single_shard()) intervals *= head.header.shard_count();
  return [earlier = std::move(earlier), alpha = alpha_for(policy.confidence, intervals),
          base_id = base.header.run_id, confidence = policy.confidence,
          significant = policy.significant](const ComparedMetric& compared) {
    const auto rechecked = estimate_from_recheck(compared, base_id, confidence);
    if (rechecked && (!significant || rechecked->evidence != Evidence::repeats)) return rechecked;
    // Repeats cannot tell how much base was off by chance, which earlier runs can.
    const auto own = estimate(earlier, compared, alpha);
    return !rechecked || (own && own->evidence == Evidence::history) ? own : rechecked;
  };
}

}  // namespace benched
