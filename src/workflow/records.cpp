#include "benched/workflow/records.h"

#include <algorithm>

#include "benched/base/hash.h"
#include "benched/base/log.h"
#include "benched/checkout/revisions.h"
#include "benched/measure/record.h"
#include "benched/query/history.h"
#include "benched/query/run_finder.h"
#include "benched/trend/build_report.h"
#include "benched/trend/changes.h"

namespace benched {
namespace {

/// The sides of pairs otherwise go only by their ids, but `changes --relative` shows their commits.
Run find_changed_run(const Config& config, const std::string& selector, Sink& sink) {
  try {
    return find_run(config, selector, {}, sink);
  } catch (const Error& error) {
    log_debug("trying the sides of pairs: {}", error.what());
    const auto commit = Revisions(config).find(selector);
    if (!commit) throw;
    RunReader reader(config);
    std::vector<Error> unreadable;
    for (const RunHeader& side :
         History(config, reader, {}, sink).headers_of(RunKind::paired, unreadable)) {
      if (side.pair && side.pair->side == PairSide::head && side.code().revision == commit->hash)
        return find_run(config, "id=" + side.run_id, {}, sink);
    }
    throw;
  }
}

/// A record for a later run than the change's own covers nothing.
void warn_if_elsewhere(const Config& config, const RunHeader& run, const Strings& globs,
                       Sink& sink) {
  SilentSink silent;
  ReportRequest request{.relative = run.pair.has_value()};
  request.filter.benchmarks.globs = globs;
  const Report report = build_report(config, request, silent).report;
  Strings starts;
  for (const Change& change : find_changes(report, report.opening_metric()).changes) {
    const ReportRun& first = report.runs[change.run];
    if (first.id == run.run_id ||
        (!first.revision.empty() && first.revision == run.code().revision))
      return;
    if (change.is_unfixed_regression() && change.kind == ChangeKind::step &&
        !contains(starts, short_hash(first.id)))
      starts.push_back(short_hash(first.id));
  }
  if (starts.empty()) return;
  sink.warn(
      fmt::format("no change is known to start at run {}; the unfixed regressions start at {}",
                  run.short_id(), join_some(starts)));
}

}  // namespace

Run accept_change(const Config& config, const std::string& selector, const Strings& globs,
                  const std::string& reason, Sink& sink) {
  if (trim(reason).empty()) throw input_error("say why it is intended, with --reason TEXT");
  const Run run = find_changed_run(config, selector, sink);
  if (!run.header.opened_file.empty() || run.header.accepted || run.header.retraction)
    throw input_error("'{}' is not a stored run; `benched changes` names the run of each change",
                      selector);
  for (const std::string& glob : globs) {
    if (!glob_matches_any(glob, run.measurements)) {
      throw input_error(
          "--benchmark '{0}' matches nothing in run {1}; `benched show {1}` lists what it has",
          glob, run.header.short_id());
    }
  }
  warn_if_elsewhere(config, run.header, globs, sink);
  Run record{.header = begin_run(config, {})};
  RunHeader& header = record.header;
  header.kind = RunKind::accepted;
  header.ended_at = header.started_at;
  header.accepted = {run.header.run_id, globs, trim(reason)};
  header.suite = run.header.suite;
  header.subject = run.header.subject;
  return record;
}

namespace {

Run record_of(const Config& config, const RunHeader& run, Retraction retraction) {
  Run record{.header = begin_run(config, {})};
  RunHeader& header = record.header;
  header.schema_version = retraction_schema_version;
  header.kind = RunKind::retraction;
  header.ended_at = header.started_at;
  header.suite = run.suite;
  header.subject = run.subject;
  retraction.run_ids = {run.run_id};
  if (run.pair) retraction.run_ids.push_back(run.pair->partner);
  header.retraction = std::move(retraction);
  return record;
}

}  // namespace

Run retract_run(const Config& config, const std::string& selector, const std::string& reason,
                Sink& sink) {
  if (trim(reason).empty()) throw input_error("say what is wrong with the run, with --reason TEXT");
  const RunHeader run = find_run(config, selector, {}, sink).header;
  if (!run.opened_file.empty())
    throw input_error("'{}' is not a stored run; `benched history` lists them", selector);
  if (run.retraction)
    throw input_error("{} is itself a retraction; `benched retract RUN --undo` brings its run back",
                      run.short_id());
  return record_of(config, run, {.reason = trim(reason)});
}

Run undo_retraction(const Config& config, const std::string& id, const std::string& reason,
                    Sink& sink) {
  RunReader reader(config);
  History history(config, reader, {.takes_retracted = true}, sink);
  const std::string run_id = retracted_id(history, id);
  const auto entry = std::ranges::find(history.entries(), run_id,
                                       [](const StoreEntry& one) { return one.key.run_id; });
  if (entry == history.entries().end())
    throw input_error("no retracted run has the id '{}'; `benched history` marks them", id);
  return record_of(config, history.header(*entry),
                   {.reason = trim(reason), .undoes = history.retracted().at(run_id).records});
}

}  // namespace benched
