#include "benched/analysis/gate_checks.h"

#include <set>

#include "benched/base/units.h"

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
      // Missing counts are no unknown metric: `MissingCounts` reports them, with the reason.
      if (!measurement.uncounted.empty())
        measures.insert(count_measures.begin(), count_measures.end());
    }
  }
  require_measure(metric, {measures.begin(), measures.end()});
}

/// A result file, or a side that is one executable, need not hold the suite's other executables.
bool is_for_other_executable(const std::string& glob, const Run& head) {
  const RunHeader& header = head.header;
  const bool may_be_part = header.origin == Origin::imported ||
                           (header.pair && header.environment.executables.size() == 1);
  const std::size_t end = glob.find("::");
  return may_be_part && end != std::string::npos &&
         std::ranges::none_of(head.measurements, [&](const Measurement& one) {
           return glob_match(glob.substr(0, end), one.group);
         });
}

}  // namespace

void require_known_metrics(const std::vector<const Run*>& runs, const Policy& policy) {
  for (const Metric& metric : policy.metrics) {
    if (policy.has_default_metrics) break;
    // A pair has peak memory only if `ab` was asked for it. Its absence must not stop the other
    // verdicts.
    if (metric.measure == peak_memory_measure && runs.back()->header.pair) continue;
    require_metric(metric, runs, [](const Measurement&) { return true; });
  }
  const auto require_all = [&](const std::vector<Threshold>& thresholds) {
    for (const Threshold& threshold : thresholds) {
      require_metric(threshold.metric, runs, [&](const Measurement& measurement) {
        return &policy.rule_for(measurement) == &thresholds;
      });
    }
  };
  require_all(policy.thresholds);
  for (const GateRule& rule : policy.rules) require_all(rule.thresholds);
}

void check_rules(GateOutcome& gate, const std::vector<const Run*>& runs, const Policy& policy) {
  const Run& head = *runs.back();
  if (head.header.is_partial() || !head.header.problems.empty() ||
      head.header.status == RunStatus::interrupted ||
      head.header.counts.benchmarks != std::ssize(head.measurements))
    return;
  const auto is_idle = [&](const std::string& glob) {
    return std::ranges::none_of(
        runs, [&](const Run* run) { return glob_matches_any(glob, run->measurements); });
  };
  for (const GateRule& rule : policy.rules) {
    if (!is_idle(rule.glob)) continue;
    gate.refuse_unless(!gate.is_gate || is_for_other_executable(rule.glob, head), ErrorKind::input,
                       fmt::format("the gate rule for '{}' matches no benchmark", rule.glob),
                       "correct it or remove it; `benched list` shows the ids");
  }
  for (const std::string& glob : policy.accepted) {
    if (is_idle(glob)) gate.warn(fmt::format("the accepted glob '{}' matches no benchmark", glob));
  }
}

void check_bare_thresholds(GateOutcome& gate, double longest_seconds, const Policy& policy) {
  std::vector<Threshold> all = policy.thresholds;
  for (const GateRule& rule : policy.rules)
    std::ranges::copy(rule.thresholds, std::back_inserter(all));
  for (const Threshold& threshold : all) {
    if (!threshold.unit.empty() || !is_time(blank_measure(threshold.metric.measure).unit) ||
        threshold.metric.statistic == Statistic::ops || longest_seconds == 0 ||
        threshold.amount <= longest_seconds)
      continue;
    gate.failures.push_back(input_error(
        "the threshold '{0}' is in seconds, and longer than any benchmark, so it cannot fail\n"
        "write {0}% for a percentage, or {0}s if seconds are meant",
        threshold.text));
  }
}

void check_gate(GateOutcome& gate, const std::vector<const Run*>& runs, const Policy& policy) {
  require_known_metrics(runs, policy);
  check_rules(gate, runs, policy);
  double longest = 0;
  for (const Run* run : runs) {
    for (const Measurement& measurement : run->measurements) {
      longest = std::max(longest, read_metric(measurement, {}).value_or(Reading{}).value);
    }
  }
  check_bare_thresholds(gate, longest, policy);
}

}  // namespace benched
