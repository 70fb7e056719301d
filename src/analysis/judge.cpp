#include "judge.h"

#include <algorithm>
#include <cmath>

namespace benched {
namespace {

/// What counts as a change where no threshold says so.
const Threshold usual_threshold{.text = "2%", .amount = 2, .unit = "%"};

std::optional<Reading> reading_of(const Measurement* measurement, const Metric& metric) {
  return measurement != nullptr && measurement->ok() ? read_metric(*measurement, metric)
                                                     : std::nullopt;
}

std::optional<double> finite_value(const std::optional<Reading>& reading) {
  if (!reading || !std::isfinite(reading->value)) return std::nullopt;
  return reading->value;
}

std::string why_no_value(const Measurement& measurement, const Metric& metric, const char* side) {
  if (!measurement.ok()) return fmt::format("{} in {}", name_of(measurement.status), side);
  const auto reading = read_metric(measurement, metric);
  if (!reading) return fmt::format("not measured in {}", side);
  if (measurement.measures.at(metric.measure).samples.empty()) {
    return fmt::format("{} has only aggregates, and not this one", side);
  }
  return fmt::format("no finite value in {}", side);
}

void apply_thresholds(Row& row, const Reading& base, double worse_by,
                      const std::vector<Threshold>& thresholds) {
  const bool gated = !thresholds.empty();
  std::vector<Threshold> usable = gated ? thresholds : std::vector{usual_threshold};
  if (base.value == 0 && worse_by != 0) {
    row.note = "the base is zero";
    std::erase_if(usable, [](const Threshold& threshold) { return threshold.is_relative(); });
    if (usable.empty()) return;
  }
  row.judged = gated;
  row.verdict = Verdict::unchanged;
  for (const Threshold& threshold : usable) {
    if (threshold.is_exceeded(base, -worse_by)) row.verdict = Verdict::improved;
    if (!threshold.is_exceeded(base, worse_by)) continue;
    row.verdict = Verdict::regressed;
    row.gate_failed = gated;
    if (gated) row.note = "fails " + threshold.text;
  }
}

void judge_values(Row& row, const Reading& base, const Reading& head, const Metric& metric,
                  const std::vector<Threshold>& thresholds) {
  if (base.unit != head.unit) {
    row.verdict = Verdict::incompatible;
    row.note = fmt::format("the unit was '{}'", base.unit);
    return;
  }
  if (base.value != 0) row.ratio = head.value / base.value;
  if (!head.better) {
    row.note = "unknown direction";
    if (thresholds.empty()) return;
    throw input_error(
        "cannot gate on '{}' without knowing which way is better; in benched.toml "
        "write [measures.\"{}\"] and then better = \"lower\" or \"higher\"",
        metric.name, metric.measure);
  }
  const double worse_by = (head.value - base.value) * (*head.better == Better::lower ? 1 : -1);
  if (base.value != 0) row.worsening = worse_by / std::abs(base.value);
  apply_thresholds(row, base, worse_by, thresholds);
}

}  // namespace

std::vector<Row> judge(const Measurement* base, const Measurement* head, const Policy& policy) {
  const Measurement& subject = head != nullptr ? *head : *base;
  const bool has_both = base != nullptr && head != nullptr;
  const std::vector<Metric> metrics = policy.metrics_for(subject);
  std::vector<Row> rows;
  for (const Metric& metric : metrics) {
    const auto before = reading_of(base, metric);
    const auto after = reading_of(head, metric);
    // One that came, went or did not run is worth a row even where it has no value to show.
    const bool is_last_chance = rows.empty() && &metric == &metrics.back();
    if (!before && !after && (!is_last_chance || (has_both && subject.ok()))) continue;
    Row& row = rows.emplace_back(Row{.id = subject.id,
                                     .metric = metric.name,
                                     .unit = after.value_or(before.value_or(Reading{})).unit,
                                     .base = finite_value(before),
                                     .head = finite_value(after)});
    std::vector<Threshold> thresholds = policy.thresholds_for(subject);
    std::erase_if(thresholds,
                  [&](const Threshold& any) { return !any.metric.same_quantity(metric); });
    row.gated = has_both && !thresholds.empty();
    if (!has_both) {
      row.verdict = head != nullptr ? Verdict::added : Verdict::removed;
      if (!subject.ok()) row.note = name_of(subject.status);
    } else if (before && after && row.base && row.head) {
      judge_values(row, *before, *after, metric, thresholds);
    } else {
      row.note =
          row.head ? why_no_value(*base, metric, "base") : why_no_value(*head, metric, "head");
    }
  }
  return rows;
}

void mark_incompatible(std::vector<Row>& rows, const std::string& note) {
  for (Row& row : rows) {
    row.verdict = Verdict::incompatible;
    row.judged = row.gate_failed = false;
    row.worsening.reset();
    row.note = note;
  }
}

bool lost_gated_value(const Row& row, const Measurement& head) {
  return row.gated && head.ok() && row.base && !row.head;
}

}  // namespace benched
