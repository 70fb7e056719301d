#include "benched/analysis/earlier_readings.h"

#include <cmath>

namespace benched {

EarlierReadings::EarlierReadings(const Run& head, const Policy& policy) {
  for (const Measurement& benchmark : head.measurements) {
    for (const Metric& metric : policy.metrics_for(benchmark))
      metrics_[metric.measure].emplace(metric.statistic, metric);
  }
}

void EarlierReadings::add(const Run& run) {
  for (const Measurement& benchmark : run.measurements) {
    for (const auto& [name, measure] : benchmark.measures) {
      const auto wanted = metrics_.find(name);
      if (wanted == metrics_.end() || !benchmark.ok()) continue;
      for (const auto& [statistic, metric] : wanted->second) {
        const auto reading = read_metric(benchmark, metric);
        if (reading && std::isfinite(reading->value))
          values_[benchmark.id][{name, statistic}].push_back(reading->value);
      }
    }
  }
}

std::vector<double> EarlierReadings::of(const std::string& id, const Metric& metric) const {
  const auto benchmark = values_.find(id);
  if (benchmark == values_.end()) return {};
  const auto found = benchmark->second.find({metric.measure, metric.statistic});
  return found != benchmark->second.end() ? found->second : std::vector<double>();
}

}  // namespace benched
