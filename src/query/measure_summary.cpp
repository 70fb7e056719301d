#include "benched/query/measure_summary.h"

#include <cmath>

namespace benched {

void MeasureSurvey::add(const Run& run) {
  for (const Measurement& measurement : run.measurements) {
    for (const auto& [name, measure] : measurement.measures) {
      if (name == shared_cpu_time_measure) continue;
      const Metric metric = metric_of(name, catalog_);
      const Reading reading = read_metric(measurement, metric).value_or(Reading{});
      MeasureSummary& summary =
          found_
              .emplace(
                  std::pair(name, reading.unit),
                  MeasureSummary{.name = name, .unit = reading.unit, .aggregate = metric.statistic})
              .first->second;
      if (reading.better) summary.better = reading.better;
      if (!measurement.ok() || !std::isfinite(reading.value)) continue;
      ++summary.count;
      summary.samples += measure.samples.size();
      summary.benchmarks.insert(measurement.id);
      summary.latest = reading.value;
      summary.min = std::min(reading.value, summary.min.value_or(reading.value));
      summary.max = std::max(reading.value, summary.max.value_or(reading.value));
    }
  }
}

std::vector<MeasureSummary> MeasureSurvey::summaries() const {
  std::vector<MeasureSummary> all;
  all.reserve(found_.size());
  for (const auto& [key, summary] : found_) all.push_back(summary);
  return all;
}

}  // namespace benched
