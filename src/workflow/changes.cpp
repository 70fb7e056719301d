#include "benched/workflow/changes.h"

#include "benched/checkout/revisions.h"
#include "benched/trend/newest_runs.h"
#include "benched/trend/uncounted.h"

namespace benched {
namespace {

void warn_of_shallow_clone(const Config& config, GateOutcome& gate) {
  Revisions revisions(config);
  if (gate.failed.empty() || !revisions.has_repository() || !revisions.repository().is_shallow())
    return;
  gate.warn(
      "this clone is shallow, so it has only the Benched-Accept trailers that runs recorded; `git "
      "fetch --unshallow` gets any others");
}

}  // namespace

ChangeHistory search_history(const Config& config, ReportRequest request, GateFlags flags,
                             Sink& sink) {
  if (!flags.confidence && config.gate.confidence.empty())
    flags.confidence = usual_change_confidence;
  Policy policy = make_policy(config, flags, nullptr);
  request.gated_measures = policy.named_measures();
  RecordingSink recorder(sink);
  std::optional<RunKey> failure;
  Strings missing_items;
  GateOutcome uncounted;
  BuiltReport built =
      build_report(config, request, recorder, [&](History& runs, const Report& report) {
        for (const ReportBenchmark& one : report.benchmarks) {
          if (one.identity.is_of_build) policy.note_if_of_build(one.outline());
        }
        if (!request.relative) failure = newer_failure(runs, report);
        if (!policy.is_gate()) return;
        runs.check_dates();
        missing_items = recently_missing(runs, report, policy);
        if (!request.relative) uncounted = judge_uncounted(config, runs, report, policy);
      });
  if (!request.relative) built.newer_failure = failure;
  // A commit whose run failed is reported as that.
  const bool needs_newest = policy.is_gate() && !built.newer_failure;
  ChangeHistory history =
      judge_history(std::move(built), request.filter, missing_items, uncounted.judged, policy);
  std::ranges::move(uncounted.failures, std::back_inserter(history.gate.failures));
  history.gate.failed.merge(uncounted.failed);
  for (const std::string& warning : uncounted.warnings) history.gate.warn(warning);
  if (const auto gap = needs_newest ? unmeasured_commits(config, request.filter, history.report)
                                    : std::nullopt) {
    history.gate.refuse_unless(
        policy.allow_missing, ErrorKind::input, *gap,
        "`benched run` measures what is here; --allow-missing judges the history without it");
  }
  history.gate.add_earlier_warnings(recorder.warnings(), config.secrets());
  warn_of_shallow_clone(config, history.gate);
  return history;
}

}  // namespace benched
