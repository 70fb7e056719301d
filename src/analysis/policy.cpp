#include "benched/analysis/policy.h"

#include <algorithm>

#include "benched/base/error.h"
#include "benched/model/selection.h"

namespace benched {
namespace {

MeasureCatalog catalog_of(const Config& config) {
  MeasureCatalog catalog;
  for (const auto& [name, measure] : config.measures) {
    catalog[name] = {find_enum<Better>(measure.better), measure.unit,
                     parse_enum<Statistic>(measure.aggregate)};
  }
  return catalog;
}

void add_once(std::vector<Metric>& metrics, const Metric& metric) {
  const auto is_same = [&](const Metric& known) { return known.same_quantity(metric); };
  if (std::ranges::none_of(metrics, is_same)) metrics.push_back(metric);
}

}  // namespace

bool Policy::is_gate() const {
  return !thresholds.empty() ||
         std::ranges::any_of(rules, [](const GateRule& rule) { return !rule.thresholds.empty(); });
}

const std::vector<Threshold>& Policy::thresholds_for(const Measurement& measurement) const {
  for (const GateRule& rule : rules) {
    if (glob_matches_benchmark(rule.glob, measurement)) return rule.thresholds;
  }
  return thresholds;
}

std::vector<Metric> Policy::metrics_for(const Measurement& measurement) const {
  std::vector<Metric> all = metrics;
  for (const Threshold& threshold : thresholds_for(measurement)) add_once(all, threshold.metric);
  return all;
}

Policy make_policy(const Config& config, const Strings& metrics, const Strings& fail_if) {
  const MeasureCatalog catalog = catalog_of(config);
  const Metric median = parse_metric("median", catalog);
  Policy policy{.metrics = {}};
  for (const std::string& text : metrics) {
    add_once(policy.metrics, at_place("--metric", [&] { return parse_metric(text, catalog); }));
  }
  const auto parse_all = [&](const std::string& place, const Strings& texts, const Metric& usual) {
    std::vector<Threshold> thresholds;
    for (const std::string& text : texts) {
      thresholds.push_back(at_place(place, [&] { return parse_threshold(text, usual, catalog); }));
    }
    return thresholds;
  };
  if (!fail_if.empty()) {
    policy.thresholds =
        parse_all("--fail-if", fail_if, policy.metrics.empty() ? median : policy.metrics.front());
  } else {
    policy.thresholds = parse_all(config.place_of("gate.fail_if"), config.gate.fail_if, median);
    for (const GateRuleConfig& rule : config.gate.rules) {
      policy.rules.push_back(
          {rule.benchmark, parse_all(config.place_of("gate.rules.fail_if"), rule.fail_if, median)});
    }
  }
  if (policy.metrics.empty()) {
    for (const Threshold& threshold : policy.thresholds) add_once(policy.metrics, threshold.metric);
  }
  if (policy.metrics.empty()) policy.metrics.push_back(median);
  return policy;
}

}  // namespace benched
