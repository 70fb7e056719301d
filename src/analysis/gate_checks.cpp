#include "benched/analysis/gate_checks.h"

#include <set>

namespace benched {
namespace {

/// `is_concerned` picks the measurements that the metric is asked of.
void require_metric(const Metric& metric, const std::vector<const Run*>& runs,
                    const auto& is_concerned) {
  std::set<std::string> measures;
  for (const Run* run : runs) {
    for (const Measurement& measurement : run->measurements) {
      if (!is_concerned(measurement)) continue;
      for (const auto& [name, measure] : measurement.measures) measures.insert(name);
    }
  }
  require_measure(metric, {measures.begin(), measures.end()});
}

}  // namespace

void require_known_metrics(const std::vector<const Run*>& runs, const Policy& policy) {
  for (const Metric& metric : policy.metrics) {
    if (policy.has_default_metrics) break;
    require_metric(metric, runs, [](const Measurement&) { return true; });
  }
  const auto require_all = [&](const std::vector<Threshold>& thresholds) {
    for (const Threshold& threshold : thresholds) {
      require_metric(threshold.metric, runs, [&](const Measurement& measurement) {
        return &policy.thresholds_for(measurement) == &thresholds;
      });
    }
  };
  require_all(policy.thresholds);
  for (const GateRule& rule : policy.rules) require_all(rule.thresholds);
}

void warn_of_idle_rules(GateOutcome& gate, const Run& suite, const Policy& policy) {
  const auto require_match = [&](const char* what, const std::string& glob) {
    if (!glob_matches_any(glob, suite.measurements))
      gate.warn(fmt::format("{} '{}' matches no benchmark", what, glob));
  };
  for (const GateRule& rule : policy.rules) require_match("the gate rule for", rule.glob);
  for (const std::string& glob : policy.accepted) require_match("the accepted glob", glob);
}

}  // namespace benched
