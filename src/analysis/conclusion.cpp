#include "conclusion.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "benched/analysis/row_text.h"
#include "benched/stats/summary.h"

namespace benched {
namespace {

void sort_rows(std::vector<Row>& rows) {
  std::map<std::string, std::size_t> sections;
  for (const Row& row : rows) sections.emplace(row.section, sections.size());
  std::ranges::stable_sort(rows, {}, [&](const Row& row) {
    const bool one_sided = row.verdict == Verdict::added || row.verdict == Verdict::removed;
    return std::tuple(sections[row.section], !row.gate_failed, !row.undecided, one_sided,
                      !row.worsening, -row.worsening.value_or(0));
  });
}

GeometricMean geometric_mean_of(const std::vector<const Row*>& rows) {
  std::vector<double> ratios;
  std::vector<double> lows;
  std::vector<double> highs;
  for (const Row* row : rows) {
    const double ratio = ratios.emplace_back(row->ratio.value_or(1));
    // A row of the same code has not really changed, so its interval runs from 1 to its ratio.
    const auto interval = row->evidence == Evidence::noise
                              ? Interval{std::min(ratio, 1.0), std::max(ratio, 1.0)}
                              : row->interval;
    if (!interval || interval->low <= 0) continue;
    lows.push_back(interval->low);
    highs.push_back(interval->high);
  }
  GeometricMean mean{rows.front()->metric, stats::geometric_mean(ratios), rows.size()};
  if (lows.size() == rows.size() && lows != highs)
    mean.interval = {stats::geometric_mean(lows), stats::geometric_mean(highs)};
  return mean;
}

std::vector<GeometricMean> geometric_means(const std::vector<Row>& rows) {
  std::map<std::string, std::vector<const Row*>> by_metric;
  for (const Row& row : rows) {
    if (row.ratio > 0 && row.base > 0 && row.verdict != Verdict::incompatible && !row.is_of_build)
      by_metric[row.metric].push_back(&row);
  }
  std::vector<GeometricMean> means;
  means.reserve(by_metric.size());
  for (const auto& [metric, own] : by_metric) means.push_back(geometric_mean_of(own));
  return means;
}

/// A benchmark counts once for each variant.
void tally(const std::vector<Row>& rows, GateOutcome& gate, const std::string& variant = {}) {
  for (const Row& row : rows) {
    const std::string id = join_known({row.id, variant}, " in ");
    if (row.judged) gate.judged.insert(id);
    if (row.gate_failed) gate.failed.insert(id);
    if (row.accepted) gate.accepted.insert(id);
    if (row.undecided) gate.undecided.insert(id);
    if (row.judged && row.verdict == Verdict::regressed && !row.gate_failed && !row.accepted)
      gate.tolerated.insert(id);
    if ((row.judged || row.undecided) && !row.accepted) gate.bound.widen(row.as_bound());
  }
}

void list_unjudged(const std::vector<Row>& rows, GateOutcome& gate) {
  std::set<std::string> listed = gate.judged;
  std::vector<Unjudged> unexpected;
  for (const Row& row : rows) {
    if (!row.has_threshold || row.judged) continue;
    const Unjudged entry{row.id, row.note.empty() ? name_of(row.verdict) : row.note};
    const bool is_new = listed.insert(row.id).second;
    if (is_new) gate.unjudged.push_back(entry);
    // Benchmarks come and go every day, and a mismatch has a message of its own.
    if (row.verdict == Verdict::inconclusive && (is_new || row.gated)) unexpected.push_back(entry);
  }
  if (!unexpected.empty()) gate.warn(GateOutcome::describe(unexpected));
}

void require_judged(Comparison& comparison, const Policy& policy) {
  GateOutcome& gate = comparison.gate;
  std::map<std::string, bool> is_judged;
  for (const Row& row : comparison.rows) {
    // A gated size that only one side has is a failure, unlike a benchmark that came or went.
    if (row.gated ||
        (row.is_of_build && row.has_threshold && contains(policy.named_measures(), row.metric)))
      is_judged[row.metric] |= row.judged || row.undecided;
  }
  if (is_judged.empty() && comparison.head.pair && comparison.head.is_single_shard()) {
    gate.notes.emplace_back("no gated benchmark that both sides have is in this shard");
    return;
  }
  if (gate.passed() && gate.judged.empty() && gate.undecided.empty()) {
    gate.failures.push_back(input_error(
        "nothing was compared, so the gate cannot pass: no benchmark that a threshold applies to "
        "has a usable value on both sides"));
  }
  for (const auto& [metric, judged] : is_judged) {
    if (judged || policy.allow_missing || !gate.passed()) continue;
    gate.failures.push_back(
        input_error("nothing was compared for {}: no benchmark has a usable value on both "
                    "sides\n--allow-missing accepts that",
                    metric));
  }
}

void name_failed_rows(const std::vector<Row>& rows, const std::string& variant, GateOutcome& gate) {
  Strings failed;
  for (const Row& row : rows) {
    if (!row.gate_failed) continue;
    failed.push_back(fmt::format("{} {}", row.id, row.is_open ? "is undecided" : row.note));
  }
  if (!failed.empty())
    gate.failures.emplace_back(ErrorKind::gate, join_known({variant, join_some(failed, 3)}, ": "));
}

/// Suggests a rule for benched.toml, with the least whole percentage at which this row would pass.
std::string rule_for(const Row& row) {
  if (!std::isfinite(row.bound)) return {};
  const double percent = 100 * std::max(row.bound / 2, row.worsening.value_or(0));
  Strings thresholds{fmt::format("{}:{:.0f}%", row.metric, std::floor(percent) + 1)};
  std::ranges::copy(row.other_thresholds, std::back_inserter(thresholds));
  return fmt::format(
      "\nthis rule, above any others in benched.toml, would let {} pass; --fail-if replaces all "
      "rules:\n[[gate.rules]]\nbenchmark = {:?}\nfail_if = [{:?}]",
      row.id, row.id, fmt::join(thresholds, ", "));
}

void name_undecided_rows(Comparison& comparison, const Policy& policy) {
  Strings parts;
  for (const Row& row : comparison.rows) {
    if (!row.undecided) continue;
    parts.push_back(join_known({fmt::format("{} at {}", row.id, effect_text(row)),
                                row.rounds > 0 ? count_of(row.rounds, "round") : ""},
                               " after "));
  }
  if (parts.empty()) return;
  comparison.gate.refuse_unless(
      policy.allow_undecided, ErrorKind::undecided,
      "there is too much noise to tell whether these regressed: " + join_some(parts, 3),
      fmt::format("{}; --if-undecided pass lets them through{}",
                  comparison.head.pair
                      ? "the time ran out with more than twice the threshold open; a larger "
                        "--budget or a quieter machine may settle it"
                      : "more --rounds may settle it, and `benched ab` cancels most noise",
                  rule_for(*std::ranges::find_if(comparison.rows, &Row::undecided))));
}

}  // namespace

void require_success(GateOutcome& gate, const Run& run) {
  if (run.header.status == RunStatus::success) return;
  gate.failures.emplace_back(
      ErrorKind::benchmark,
      fmt::format("the run {} is not a success: {}", run.header.title(), failure_summary(run)));
}

void require_no_new_failure(GateOutcome& gate, const Run& base, const Run& head) {
  if (head.header.status == RunStatus::interrupted || head.header.mode.dry_run) {
    require_success(gate, head);
    return;
  }
  std::set<std::string> failed_before;
  for (const Measurement& measurement : base.measurements) {
    if (measurement.failed()) failed_before.insert(measurement.id);
  }
  if (base.header.status != RunStatus::success)
    gate.warn("base has failures: " + failure_summary(base));
  Strings causes = head.header.problems;
  for (const Measurement& measurement : head.measurements) {
    if (!measurement.failed() || failed_before.contains(measurement.id)) continue;
    causes.push_back(fmt::format("{} fails only in head: {}", measurement.id, measurement.message));
  }
  for (const std::string& cause : causes) gate.failures.emplace_back(ErrorKind::benchmark, cause);
}

void require_same_attempts(GateOutcome& gate, const RunHeader& base, const RunHeader& head) {
  if (std::ranges::equal(base.shards, head.shards, {}, &Shard::pair_id, &Shard::pair_id)) return;
  gate.failures.emplace_back(
      ErrorKind::benchmark,
      "a shard of this batch has stored only one side of its pair; push the other, or retry it");
}

void conclude(Comparison& comparison, const Policy& policy) {
  GateOutcome& gate = comparison.gate;
  sort_rows(comparison.rows);
  comparison.means = geometric_means(comparison.rows);
  comparison.confidence = policy.confidence;
  const auto is_plain = [](const Row& row) {
    return row.ratio && !row.evidence && !row.is_of_build && row.verdict != Verdict::incompatible;
  };
  if (const auto count = std::ranges::count_if(comparison.rows, is_plain);
      count > 0 && policy.significant) {
    gate.warn(
        fmt::format("too little data to know the noise in {}, so the plain threshold decides "
                    "there; that takes 5 earlier runs, or 3 samples a side",
                    count_of(count, "row")));
  }
  if (!gate.is_gate) return;
  gate.thresholds = policy.thresholds_text();
  tally(comparison.rows, gate);
  list_unjudged(comparison.rows, gate);
  if (!gate.has_baseline) return;
  require_judged(comparison, policy);
  name_failed_rows(comparison.rows, comparison.head.variant(), gate);
  name_undecided_rows(comparison, policy);
}

void append_comparison(Comparison& comparison, Comparison other) {
  const auto append = [](auto& items, auto& more) {
    std::ranges::move(more, std::back_inserter(items));
  };
  GateOutcome& gate = comparison.gate;
  for (Comparison* part : {&comparison, &other}) {
    for (Row& row : part->rows) {
      if (row.section.empty() && !part->head.variant().empty())
        row.section = "Variant " + part->head.variant();
    }
  }
  tally(other.rows, gate, other.head.variant());
  append(comparison.rows, other.rows);
  sort_rows(comparison.rows);
  comparison.means = geometric_means(comparison.rows);
  append(gate.failures, other.gate.failures);
  append(gate.unjudged, other.gate.unjudged);
  append(gate.notes, other.gate.notes);
  for (const std::string& warning : other.gate.warnings) gate.warn(warning);
}

}  // namespace benched
