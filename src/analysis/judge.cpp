#include "judge.h"

#include <algorithm>
#include <cmath>

#include "benched/analysis/counts.h"
#include "benched/analysis/rechecked.h"
#include "benched/base/units.h"

namespace benched {
namespace {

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
  if (!read_metric(measurement, metric)) return fmt::format("not measured in {}", side);
  if (measurement.measures.at(metric.measure).samples.empty()) {
    return fmt::format("{} has only aggregates, and not this one", side);
  }
  return fmt::format("no finite value in {}", side);
}

void record_estimate(Row& row, const ComparedMetric& compared, const Estimate& estimate) {
  const double base = compared.base_reading.value;
  row.evidence = estimate.evidence;
  row.rounds = estimate.rounds;
  row.within_noise = !estimate.excludes_zero();
  if (estimate.change_as_built && base != 0)
    row.ratio_as_built = 1 + *estimate.change_as_built / base;
  row.is_rechecked = estimate.is_rechecked;
  // Rounds cancel the machine's noise, which each side's own median still carries.
  if (estimate.is_rechecked || (estimate.rounds > 0 && estimate.evidence != Evidence::exact))
    row.own_head = std::exchange(row.head, base + estimate.change);
  if (base == 0 || !estimate.is_bounded() || estimate.evidence == Evidence::noise) return;
  const auto [low, high] = std::minmax({1 + estimate.low / base, 1 + estimate.high / base});
  row.interval = Interval{low, high};
}

/// The relative change at which an interval of this width would just exclude zero. It is at least
/// the threshold, or 2% if that is less.
double smallest_detectable(const ComparedMetric& compared, const Estimate& estimate) {
  const Estimate worse = compared.toward_worse(estimate);
  const double base = compared.base_reading.value;
  const double sign = compared.base_reading.better == Better::higher ? -1 : 1;
  const double bound = base + sign * worse.low;
  // An interval of positive quantities scales with them, where any other only shifts.
  const double reference = base > 0 && bound > 0 ? bound : std::abs(base);
  return std::max((worse.change - worse.low) / reference,
                  std::min(compared.allowance() / std::abs(base), usual_threshold().amount / 100));
}

/// Applies --fail-inconclusive and the accepted slowdowns to the row.
void apply_gate_options(Row& row, const Measurement& benchmark, const Policy& policy) {
  const bool has_no_answer = row.is_open || (!row.judged && row.verdict == Verdict::inconclusive);
  if (has_no_answer && (row.base || row.head) && row.gated && policy.fail_inconclusive) {
    row.gate_failed = row.is_open = true;
    row.undecided = false;
  }
  if ((row.gate_failed || row.undecided) && any_glob_matches(policy.accepted, benchmark)) {
    row.gate_failed = row.undecided = false;
    row.accepted = true;
    row.note = "accepted";
  }
  if (!row.undecided) return;
  for (const Threshold& threshold : policy.rule_for(benchmark)) {
    if (threshold.metric.name != row.metric) row.other_thresholds.push_back(threshold.text);
  }
}

void explain_open_answer(Row& row, const ComparedMetric& compared, const Estimate& estimate) {
  if (!estimate.is_bounded()) {
    row.note = "too few rounds to detect anything";
  } else if (estimate.evidence == Evidence::noise) {
    if (row.verdict == Verdict::inconclusive) row.note = "the same code, within its noise";
    if (!estimate.is_rechecked && row.ratio != 1) row.note = "the same code and inputs";
  } else if (row.verdict == Verdict::inconclusive && compared.base_reading.value != 0) {
    row.detectable = smallest_detectable(compared, estimate);
    const std::string size =
        format_change(*row.detectable).substr(*row.detectable < 0.0005 ? 0 : 1);
    row.note = row.judged && !row.is_open && estimate.rounds > 0 ? "within the threshold"
                                                                 : "could detect " + size;
  }
}

void record_verdict(Row& row, const ComparedMetric& compared, const Estimate& estimate) {
  row.verdict = verdict_of(estimate, compared);
  row.is_unplaced =
      (!compared.head->unplaced.empty() || (estimate.is_rechecked && estimate.rounds > 0)) &&
      compared.is_timed() && is_change(row.verdict);
  if (row.is_unplaced && !compared.head->unplaced.empty())
    row.gaps.push_back("Placement is not ruled out: " + compared.head->unplaced);
  if (!row.gated) return;
  for (const Threshold& one : compared.thresholds)
    row.thresholds = join_known({row.thresholds, one.text}, " and ");
  const auto [at_gate, broken] = decide(estimate, compared);
  row.judged = estimate.is_bounded();
  row.undecided =
      is_undecided(estimate, compared,
                   estimate.rounds > 0 ? most_open_in_rounds(compared)
                                       : most_open_unpaired(compared, compared.allowance()));
  if (row.undecided && row.verdict == Verdict::placement) row.verdict = Verdict::inconclusive;
  row.is_open = at_gate == Verdict::inconclusive && row.verdict != Verdict::improved &&
                row.verdict != Verdict::placement;
  row.gate_failed = broken != nullptr;
  if (broken != nullptr) row.note = join_known({"fails " + broken->text, row.note}, ", ");
}

/// A plain threshold goes by the two values alone. But if the noise is known and large, the row is
/// neither called unchanged nor let through the gate.
void doubt_plain_verdict(Row& row, const ComparedMetric& compared, const Estimate& estimate) {
  const auto is_too_noisy = [&](double allowance) {
    return leaves_open(estimate, compared, most_open_unpaired(compared, allowance));
  };
  if (row.verdict == Verdict::unchanged && is_too_noisy(0)) row.verdict = Verdict::inconclusive;
  row.is_open = row.undecided = row.gated && !row.gate_failed && is_too_noisy(compared.allowance());
}

std::optional<Estimate> best_estimate(const ComparedMetric& compared, const Estimator& estimator) {
  if (!compared.head->is_of_build) return estimator(compared);
  if (compared.is_timed()) return std::nullopt;
  return Estimate::point(read_metric(*compared.head, compared.metric).value_or(Reading{}).value -
                         compared.base_reading.value);
}

bool has_one_time(const Measurement& side, const ComparedMetric& compared) {
  const auto is_sure = [&](const Recheck& one) { return is_exact(side, one.repeats); };
  return compared.is_timed() && !side.is_of_build && std::ranges::none_of(side.rechecks, is_sure) &&
         side.measures.at(compared.metric.measure).samples.size() == 1;
}

void judge_values(Row& row, const ComparedMetric& compared, const Policy& policy,
                  const Estimator& estimator) {
  const Reading& base = compared.base_reading;
  const auto estimate = best_estimate(compared, estimator);
  row.has_one_sample =
      !estimate && has_one_time(*compared.base, compared) && has_one_time(*compared.head, compared);
  if (estimate) record_estimate(row, compared, *estimate);
  const double head = row.head.value_or(0);
  if (base.value != 0) row.ratio = head / base.value;
  if (!base.better) {
    row.note = "unknown direction";
    if (row.gated) throw unknown_direction(compared.metric);
    return;
  }
  const Estimate plain = Estimate::point(head - base.value);
  const Estimate best = estimate.value_or(plain);
  const Estimate worse = compared.toward_worse(best);
  if (base.value != 0) {
    row.worsening = worse.change / std::abs(base.value);
    row.bound = worse.high / std::abs(base.value);
  } else if (worse.change <= 0) {
    row.bound = 0;
  }
  if (base.value == 0 && head != 0) row.note = "the base is zero";
  const bool needs_certainty = policy.significant || best.rounds > 0 ||
                               best.evidence == Evidence::noise ||
                               (best.is_rechecked && is_change(verdict_of(plain, compared)));
  record_verdict(row, compared, needs_certainty ? best : plain);
  if (!needs_certainty) doubt_plain_verdict(row, compared, best);
  explain_open_answer(row, compared, best);
}

void judge_pair(Row& row, const Measurement& base, const Measurement& head, const Metric& metric,
                const std::optional<Reading>& before, const Policy& policy,
                const Estimator& estimator) {
  if (!before && base.ok() && head.ok() && !read_metric(head, metric)) {
    row.note = head.uncounted.empty() ? "has no " + metric.measure : "not counted";
  } else if (!before || !row.base || !row.head) {
    row.note = row.head ? why_no_value(base, metric, "base") : why_no_value(head, metric, "head");
  } else if (before->unit != row.unit) {
    row.verdict = Verdict::incompatible;
    row.note = fmt::format("the unit was '{}'", before->unit);
  } else {
    judge_values(row, policy.compared(base, head, metric, *before), policy, estimator);
    row.is_counted = is_counted(base, head, metric.measure);
    if (metric.measure == time_measure || metric.measure == cpu_time_measure)
      row.instruction_ratio = ratio_of_instructions(base, head);
  }
  if (const std::string& why = head.uncounted.empty() ? base.uncounted : head.uncounted;
      !why.empty())
    row.gaps.push_back("Counts are missing: " + why);
}

/// Base's label, if head's differs from it.
std::optional<std::string> former_label(const Measurement* base, const Measurement* head) {
  const bool are_ok = base != nullptr && head != nullptr && base->ok() && head->ok();
  return are_ok && base->label != head->label ? std::optional(base->label) : std::nullopt;
}

}  // namespace

std::vector<Row> judge(const Measurement* base, const Measurement* head, const Policy& policy,
                       const Estimator& estimator) {
  if (base == nullptr && head == nullptr) return {};
  const Measurement& subject = head != nullptr ? *head : *base;
  const bool has_both = base != nullptr && head != nullptr;
  const std::vector<Metric> metrics = policy.metrics_for(subject);
  const bool has_threshold = !policy.thresholds_for(subject).empty();
  std::vector<Row> rows;
  for (const Metric& metric : metrics) {
    const auto before = reading_of(base, metric);
    const auto after = reading_of(head, metric);
    // A benchmark gets a row even without a value if it was added or removed, did not run, or has a
    // threshold that could not be applied.
    const bool is_last_chance = rows.empty() && &metric == &metrics.back();
    if (!before && !after && (!is_last_chance || (has_both && subject.ok() && !has_threshold)))
      continue;
    Row& row = rows.emplace_back(Row{.id = subject.id,
                                     .metric = metric.name,
                                     .unit = after.value_or(before.value_or(Reading{})).unit,
                                     .base = finite_value(before),
                                     .head = finite_value(after),
                                     .has_threshold = has_threshold,
                                     .gated = has_both && policy.gates(subject, metric)});
    row.is_of_build = subject.is_of_build;
    row.family = join_known({subject.group, subject.family}, "::");
    row.label = subject.label;
    row.base_label = former_label(base, head);
    if (!has_both) {
      row.verdict = head != nullptr ? Verdict::added : Verdict::removed;
      if (!subject.ok()) row.note = name_of(subject.status);
    } else {
      judge_pair(row, *base, *head, metric, before, policy, estimator);
    }
    apply_gate_options(row, subject, policy);
    if (subject.exempt && policy.is_gate() && row.note.empty()) row.note = "exempt";
  }
  return rows;
}

void mark_incompatible(Row& row, const std::string& note) {
  const Row whole = row;
  row = {row.id, row.metric, row.unit, row.base, row.head, row.ratio};
  row.has_threshold = whole.has_threshold;
  row.label = whole.label;
  row.base_label = whole.base_label;
  row.verdict = Verdict::incompatible;
  row.note = note;
}

}  // namespace benched
