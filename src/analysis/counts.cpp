#include "benched/analysis/counts.h"

#include "benched/analysis/unpaired.h"

namespace benched {

bool is_counted(const Measurement& base, const Measurement& head, const std::string& measure) {
  return base.counted(measure) && head.counted(measure);
}

Estimate estimate_of_counts(const ComparedMetric& compared, double alpha) {
  const Measure& base = compared.base->measures.at(compared.metric.measure);
  const Measure& head = compared.head->measures.at(compared.metric.measure);
  const double before = compared.base_reading.value;
  const double after = read_metric(*compared.head, compared.metric).value_or(Reading{}).value;
  if (base.counted == Counted::exact && head.counted == Counted::exact)
    return Estimate::point(after - before);
  const auto spread = [&](const Measure& side) {
    return side.counted == Counted::exact
               ? stats::Spread{0, std::max(base.samples.size(), head.samples.size())}
               : stats::Spread{side.stats.find("stddev").value_or(0), side.samples.size()};
  };
  return estimate_unpaired({before, spread(base)}, {after, spread(head)}, {}, Statistic::median,
                           alpha)
      .value_or(Estimate{.evidence = Evidence::samples, .change = after - before});
}

std::optional<double> ratio_of_instructions(const Measurement& base, const Measurement& head) {
  if (base.counted(instructions_measure) != Counted::exact ||
      head.counted(instructions_measure) != Counted::exact)
    return std::nullopt;
  const auto count = [](const Measurement& side) {
    return std::max(read_metric(side, {.measure = instructions_measure}).value_or(Reading{}).value,
                    1.0);
  };
  return count(head) / count(base);
}

void MissingCounts::check(const Measurement& base, const Measurement& head, const Policy& policy) {
  if (!base.ok() || !head.ok()) return;
  for (const Threshold& threshold : policy.thresholds_for(head)) {
    const std::string& measure = threshold.metric.measure;
    const Measurement& lacking = head.measures.contains(measure) ? base : head;
    if (!contains(count_measures, measure) || lacking.measures.contains(measure)) continue;
    // Where nothing was counted, the name may be that of a counter that only some benchmarks have.
    if (lacking.uncounted.empty() && !base.counted(measure) && !head.counted(measure)) continue;
    Strings& ids = ids_[lacking.uncounted.empty() ? fmt::format("{} was measured without --count",
                                                                &lacking == &base ? "base" : "head")
                                                  : lacking.uncounted];
    if (!contains(ids, head.id)) ids.push_back(head.id);
  }
}

void MissingCounts::report(GateOutcome& gate, const Policy& policy) const {
  for (const auto& [reason, ids] : ids_) {
    gate.refuse_unless(policy.allow_missing, ErrorKind::incompatible,
                       fmt::format("the gate needs counts of {}, which were not taken: {}",
                                   join_some(ids, 3), reason),
                       "a gate rule can judge them by time, and --allow-missing leaves them out");
  }
}

}  // namespace benched
