#include "benched/model/metric.h"

#include <algorithm>
#include <cmath>

#include "benched/base/error.h"
#include "benched/base/units.h"
#include "benched/model/spellings.h"

namespace benched {

Metric parse_metric(const std::string& text, const MeasureCatalog& catalog) {
  Metric metric{.name = trim(text)};
  const std::size_t dot = metric.name.rfind('.');
  const auto statistic = find_enum<Statistic>(metric.name.substr(dot + 1));
  if (!statistic || dot != std::string::npos) {
    metric.measure = statistic ? metric.name.substr(0, dot) : metric.name;
  }
  if (metric.measure.empty()) {
    throw input_error("'{}' is not a metric; write one such as median, cpu_time or cpu_time.min",
                      text);
  }
  // Imported measures are shown as the config spells them.
  if (!catalog.contains(metric.measure) && !is_reserved_name(metric.measure)) {
    const auto spelled = std::ranges::find_if(
        catalog, [&](const auto& entry) { return are_name_and_slug(entry.first, metric.measure); });
    if (spelled != catalog.end()) metric.measure = spelled->first;
  }
  Metric result = metric_of(metric.measure, catalog);
  result.name = metric.name;
  result.statistic = statistic.value_or(result.statistic);
  return result;
}

Metric metric_of(const std::string& measure, const MeasureCatalog& catalog) {
  const auto found = catalog.find(measure);
  const MeasureTraits traits = found != catalog.end() ? found->second : MeasureTraits{};
  return {measure, measure, traits.aggregate, traits.better, traits.unit};
}

std::optional<Reading> read_metric(const Measurement& measurement, const Metric& metric) {
  const auto found = measurement.measures.find(metric.measure);
  if (found == measurement.measures.end()) return std::nullopt;
  const Measure& measure = found->second;
  const std::string unit = metric.unit.value_or(measure.unit);
  if (!measure.unit.empty() && unit != measure.unit) {
    throw input_error(
        "measures.{}.unit cannot be '{}': its readings are in {}, and unit only names what has "
        "none",
        metric.measure, unit, measure.unit);
  }
  const auto stat = [&](Statistic statistic) -> double {
    const auto own = measure.stats.find(spelling_of(statistic));
    return own ? *own : measure.stats.find(lone_value).value_or(NAN);
  };
  if (metric.statistic == Statistic::ops) {
    const double mean = stat(Statistic::mean);
    return Reading{mean != 0 ? 1 / mean : NAN, is_time(unit) ? "ops/s" : "", Better::higher};
  }
  return Reading{stat(metric.statistic), unit, metric.better ? metric.better : measure.better};
}

void require_measure(const Metric& metric, const Strings& known) {
  if (known.empty() || contains(known, metric.measure)) return;
  if (contains(count_measures, metric.measure))
    throw input_error("no benchmark has the metric '{}'; `benched run --count` takes it",
                      metric.name);
  if (metric.measure == build_time_measure)
    throw input_error("no run has the metric '{}'; `benched run --time-build` takes it",
                      metric.name);
  Strings spellings = known;
  for (const char* statistic : names_of(Statistic{})) {
    spellings.emplace_back(statistic);
    for (const std::string& name : known) spellings.push_back(name + "." + statistic);
  }
  throw input_error(
      "no benchmark has the metric '{}'; the measures are {}{}", metric.name, join_some(known, 12),
      metric.name == "real_time" ? "; did you mean 'time'?" : did_you_mean(metric.name, spellings));
}

bool is_reserved_name(const std::string& name) {
  return name == time_measure || name == cpu_time_measure || name == peak_memory_measure ||
         name == shared_cpu_time_measure || find_enum<Statistic>(name);
}

}  // namespace benched
