#include "benched/workflow/changes.h"

#include <algorithm>

#include "benched/analysis/gate_checks.h"
#include "benched/analysis/missing.h"
#include "benched/base/hash.h"
#include "benched/stats/levels.h"
#include "benched/checkout/revisions.h"
#include "benched/trend/newest_runs.h"

namespace benched {
namespace {

Policy policy_for(const Config& config, GateFlags flags) {
  if (!flags.confidence && config.gate.confidence.empty())
    flags.confidence = usual_change_confidence;
  return make_policy(config, flags, nullptr);
}

void note_runs_left_out(const Report& report, Sink& sink) {
  std::size_t dirty = 0;
  std::size_t aside = 0;
  for (const ReportRun& run : report.runs) {
    if (!run.order) ++(run.dirty ? dirty : aside);
  }
  if (dirty > 0)
    sink.note(fmt::format("leaving out {} of uncommitted changes", count_of(dirty, "run")));
  if (aside > 0) {
    sink.note(fmt::format("leaving out {} on other lines of history; --branch follows another",
                          count_of(aside, "run")));
  }
}

std::string length_advice() {
  return fmt::format(
      "a change shows only in {} or more commits measured on one machine with one toolchain; "
      "`benched run --revisions` measures past ones, and --relative joins machines",
      stats::shortest_series);
}

/// `left_out` is how many commits after the series' end were measured and are in none.
void check_length(ChangeHistory& history, std::size_t left_out, const ChangesRequest& request,
                  Sink& sink) {
  if (history.report.runs.empty()) {
    history.failures.push_back(input_error("nothing was judged: no successful run was selected"));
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
    if (is_allowed || request.if_no_baseline == IfNoBaseline::pass ||
        (last && unjudged < stats::shortest_series)) {
      sink.warn(message);
    } else {
      history.failures.push_back(
          input_error("{}\n--if-no-baseline pass lets a pipeline's first runs through", message));
    }
    return false;
  };
  std::optional<std::uint32_t> of_any;
  for (const auto& [metric, last] : history.findings.last_judged) of_any = std::max(of_any, last);
  if (!check(of_any, "", false)) return;
  for (const auto& [metric, last] : history.findings.last_judged)
    check(last, " for " + metric, request.gate.allow_missing);
}

void warn_of_shallow_clone(const Config& config, const Findings& findings, Sink& sink) {
  if (std::ranges::all_of(findings.changes, [](const Change& one) { return one.broken.empty(); }))
    return;
  const auto repository = os::Repository::discover(config.folder_of(config.subject));
  if (repository && repository->is_shallow())
    sink.warn(
        "this clone is shallow, so older Benched-Accept trailers are not seen; `git fetch "
        "--unshallow` gets them");
}

}  // namespace

ChangeHistory search_history(const Config& config, const ChangesRequest& request, Sink& sink) {
  const Policy policy = policy_for(config, request.gate);
  const ReportRequest& wanted = request.history;
  std::optional<RunKey> failure;
  Strings losses;
  BuiltReport built = build_report(config, wanted, sink, [&](History& runs, const Report& report) {
    if (!wanted.relative) failure = newer_failure(runs, report);
    if (!policy.is_gate()) return;
    runs.check_dates();
    losses = recently_missing(runs, report, policy);
  });
  if (wanted.relative) failure = built.newer_failure;
  ChangeHistory history{std::move(built.report), {}, std::move(built.problems)};
  Run suite;
  for (const ReportBenchmark& benchmark : history.report.benchmarks)
    suite.measurements.push_back(benchmark.outline());
  require_known_metrics({&suite}, policy);
  if (wanted.filter.is_empty() && !suite.measurements.empty())
    warn_of_idle_rules(suite, policy, sink);

  const Findings& findings = history.findings = find_changes(history.report, policy);
  note_runs_left_out(history.report, sink);
  if (findings.short_series > findings.series && (!policy.is_gate() || findings.judged > 0)) {
    sink.note(fmt::format("{} of {} series are too short: {}", findings.short_series,
                          findings.short_series + findings.series, length_advice()));
  }
  if (policy.is_gate()) {
    check_length(history, built.newer_pairs + count_newer_dirty_commits(history.report), request,
                 sink);
    check_missing(history.failures, losses, policy, sink);
  }
  warn_of_shallow_clone(config, history.findings, sink);
  if (failure) {
    const std::string message =
        fmt::format("one of the newest runs, {0}, is {1}; see `benched show {0}`",
                    short_hash(failure->run_id), name_of(failure->status));
    if (policy.is_gate()) {
      history.failures.emplace_back(ErrorKind::benchmark, message);
    } else {
      sink.warn(message);
    }
  }
  return history;
}

}  // namespace benched
