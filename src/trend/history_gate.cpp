#include "benched/trend/history_gate.h"

#include <algorithm>

#include "benched/analysis/gate_checks.h"
#include "benched/analysis/missing.h"
#include "benched/base/hash.h"
#include "benched/base/units.h"
#include "benched/stats/levels.h"
#include "benched/trend/newest_runs.h"

namespace benched {
namespace {

void note_runs_left_out(const Report& report, GateOutcome& gate) {
  std::size_t dirty = 0;
  std::size_t aside = 0;
  for (const ReportRun& run : report.runs) {
    if (!run.order) ++(run.dirty ? dirty : aside);
  }
  if (dirty > 0)
    gate.notes.push_back(
        fmt::format("leaving out {} of uncommitted changes", count_of(dirty, "run")));
  if (aside > 0) {
    gate.notes.push_back(fmt::format("leaving out {} on other branches; --branch follows another",
                                     count_of(aside, "run")));
  }
}

void note_slow_runs(ChangeHistory& history) {
  Strings ids;
  for (const std::size_t run : history.findings.slow_runs)
    ids.push_back(short_hash(history.report.runs[run].id));
  if (ids.empty()) return;
  history.gate.notes.push_back(
      fmt::format("leaving out {} in which the machine was slow, as nearly every benchmark was and "
                  "then recovered: {}",
                  count_of(ids.size(), "run"), join_some(ids)));
}

std::string length_advice() {
  return fmt::format(
      "a change shows only in {} or more commits measured on one machine with one toolchain; "
      "`benched run --revisions` measures past ones, and --relative joins machines",
      stats::shortest_series);
}

/// `left_out` is how many commits after the series' end were measured and are in none.
void check_length(ChangeHistory& history, std::size_t left_out, const Policy& policy) {
  if (history.report.runs.empty()) {
    history.gate.failures.push_back(
        input_error("nothing was judged: no successful run was selected"));
    return;
  }
  const auto check = [&](std::optional<std::uint32_t> last, const std::string& scope,
                         bool is_allowed) {
    const std::size_t unjudged = newest_order(history.report) - last.value_or(0) + left_out;
    if (last && unjudged == 0) return true;
    const std::string message = fmt::format(
        "{}{}: {}",
        last ? fmt::format("the newest {} could not be judged", count_of(unjudged, "commit"))
             : "nothing was judged",
        scope,
        left_out > 0 ? "runs of uncommitted changes, and pairs with another base, are left out"
                     : length_advice());
    // After a change of machine, it takes that many to have a series again.
    history.gate.refuse_unless(
        is_allowed || policy.allow_no_baseline || (last && unjudged < stats::shortest_series),
        ErrorKind::input, message, "--if-no-baseline pass lets a pipeline's first runs through");
    return false;
  };
  std::optional<std::uint32_t> of_any;
  for (const auto& [metric, last] : history.findings.last_judged) of_any = std::max(of_any, last);
  if (!check(of_any, "", false)) return;
  for (const auto& [metric, last] : history.findings.last_judged)
    check(last, " for " + metric, policy.allow_missing);
}

double longest_time(const Report& report) {
  double longest = 0;
  for (const ReportBenchmark& benchmark : report.benchmarks) {
    for (const Series& series : benchmark.series) {
      if (series.measure != time_measure || !is_time(series.unit)) continue;
      for (std::size_t i = 0; i < series.points.size(); ++i)
        longest = std::max(longest, series.points.value(i, Statistic::median));
    }
  }
  return longest;
}

void name_failed_changes(ChangeHistory& history) {
  GateOutcome& gate = history.gate;
  // Of steps that add up, the newest has the total.
  std::map<std::size_t, const Change*> newest;
  std::vector<std::size_t> worst_first;
  std::set<std::string> provisional;
  for (const Change& change : history.findings.changes) {
    const std::string& id = history.report.benchmarks[change.benchmark].identity.id;
    if (gate.judged.contains(id)) {
      if (change.reason) {
        gate.accepted.insert(id);
      } else if (change.status == ChangeStatus::provisional &&
                 change.verdict == TrendVerdict::regressed) {
        provisional.insert(id);
      }
    }
    if (change.broken.empty()) continue;
    if (gate.failed.insert(id).second) worst_first.push_back(change.benchmark);
    const Change*& named = newest[change.benchmark];
    if (named == nullptr || change.total > named->total) named = &change;
  }
  if (gate.is_gate && !provisional.empty())
    gate.warn(fmt::format("slower in the newest commits, but too few to fail the gate yet: {}",
                          join_some(Strings(provisional.begin(), provisional.end()), 3)));
  if (worst_first.empty()) return;
  const auto run_of = [&](std::size_t benchmark) -> const ReportRun& {
    return history.report.runs[newest.at(benchmark)->run];
  };
  Strings broken;
  for (const std::size_t benchmark : worst_first)
    broken.push_back(fmt::format("{} {} since {}", history.report.benchmarks[benchmark].identity.id,
                                 newest.at(benchmark)->failure(), run_of(benchmark).place()));
  gate.failures.emplace_back(
      ErrorKind::gate,
      fmt::format("{}\n`benched accept {} --reason TEXT` records that a change was intended",
                  join_some(broken, 3), short_hash(run_of(worst_first.front()).id)));
}

}  // namespace

ChangeHistory judge_history(BuiltReport built, const Filter& filter, const Strings& missing_items,
                            const std::set<std::string>& paired, const Policy& policy) {
  ChangeHistory history{std::move(built.report), {}, {policy.is_gate()}};
  GateOutcome& gate = history.gate;
  gate.failures = std::move(built.problems);
  Run suite;
  for (const ReportBenchmark& benchmark : history.report.benchmarks)
    suite.measurements.push_back(benchmark.outline());
  require_known_metrics({&suite}, policy);
  conclude(suite);
  if (filter.is_empty() && !suite.measurements.empty()) check_rules(gate, {&suite}, policy);
  check_bare_thresholds(gate, longest_time(history.report), policy);

  const Findings& findings = history.findings = find_changes(history.report, policy);
  for (const std::size_t index : findings.judged) gate.judged.insert(suite.measurements[index].id);
  gate.bound = findings.bound;
  gate.thresholds = policy.thresholds_text();
  for (const std::size_t index : findings.unjudged)
    gate.unjudged.push_back(
        {suite.measurements[index].id, history.report.benchmarks[index].skipped.empty()
                                           ? "no series that is long enough has the gated metric"
                                           : "skipped"});
  std::erase_if(gate.unjudged, [&](const Unjudged& one) { return paired.contains(one.id); });
  const bool has_only_pairs = !paired.empty() && gate.judged.empty() && gate.unjudged.empty();
  gate.judged.insert(paired.begin(), paired.end());
  for (const Change& change : findings.hidden) {
    gate.unjudged.push_back(
        {suite.measurements[change.benchmark].id,
         fmt::format(
             "{0} at {2}, where the environment changed too; `benched ab {1} {2}` judges it",
             format_change(change.after / change.before - 1),
             history.report.runs[change.from_run].place(),
             history.report.runs[change.run].place())});
  }
  if (!gate.judged.empty() && !gate.unjudged.empty())
    gate.warn(GateOutcome::describe(gate.unjudged));
  note_runs_left_out(history.report, gate);
  note_slow_runs(history);
  if (findings.short_series > findings.series && (!gate.is_gate || !gate.judged.empty())) {
    gate.notes.push_back(fmt::format("{} of {} series are too short: {}", findings.short_series,
                                     findings.short_series + findings.series, length_advice()));
  }
  if (gate.is_gate) {
    if (!has_only_pairs)
      check_length(history, built.newer_pairs + count_newer_dirty_commits(history.report), policy);
    check_missing(gate, missing_items, policy);
  }
  if (const auto& failure = built.newer_failure) {
    gate.refuse_unless(!gate.is_gate, ErrorKind::benchmark,
                       fmt::format("one of the newest runs, {0}, is {1}; see `benched show {0}`",
                                   short_hash(failure->run_id), name_of(failure->status)));
  }
  name_failed_changes(history);
  return history;
}

}  // namespace benched
