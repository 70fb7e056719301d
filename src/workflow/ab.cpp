#include "benched/workflow/ab.h"

#include "benched/measure/record.h"
#include "benched/trend/build_report.h"
#include "benched/trend/uncounted.h"

namespace benched {
namespace {

void save_pair(const Config& config, PairedRuns& runs, Plugins& plugins, Sink& sink) {
  if (const auto unsent = save_runs(config, {&runs.base, &runs.head}, sink, &plugins))
    throw Error(*unsent);
  sink.note(fmt::format("saved runs {} and {} in {}", runs.base.header.short_id(),
                        runs.head.header.short_id(), config.results.title()));
}

PairedRuns build_and_measure(const Config& config, const AbRequest& request, Strings& words,
                             Plugins& plugins, Sink& sink) {
  os::Launcher launcher;
  SidesRequest wanted = request.sides;
  const Policy policy = make_policy(config, request.gate, nullptr);
  wanted.is_gate = policy.is_gate();
  wanted.times_builds = contains(policy.named_measures(), build_time_measure);
  const Sides sides = prepare_sides(config, wanted, launcher, sink);
  if (!wanted.base.empty()) words = {wanted.base};
  if (sides.base.restored) words = {"--since-pin"};
  // To `explain`, a lone path is the only side.
  if (wanted.head || (!wanted.base.empty() && !sides.base.commit))
    words.push_back(wanted.head.value_or(sides.head.tree));
  return measure_sides(config, request, sides, launcher, plugins, sink);
}

}  // namespace

bool aim_at_uncounted(const Config& config, AbRequest& request, Sink& sink) {
  std::optional<UncountedPair> pair;
  build_report(
      config, {.filter = {.benchmarks = request.suite.selection}}, sink,
      [&](History& runs, const Report& report) { pair = plan_uncounted(config, runs, report); });
  if (!pair) {
    sink.note(
        "nothing to measure: the newest commit has all its counts, or none was measured before it");
    return false;
  }
  request.sides.base = pair->base;
  request.sides.head = pair->head;
  request.sides.is_pinned = false;
  request.suite.selection = {.ids = pair->ids};
  request.counts = false;
  std::ranges::copy(pair->accepted, std::back_inserter(request.gate.accept));
  return true;
}

FinishedAb run_ab(const Config& config, const AbRequest& request, bool saves, Sink& sink) {
  check_settings(config, request);
  RecordingSink recorder(sink);
  Plugins plugins(config, recorder);
  FinishedAb finished;
  PairedRuns runs = build_and_measure(config, request, finished.sides, plugins, recorder);
  plugins.enrich_run(runs.base);
  plugins.enrich_run(runs.head);
  try {
    if (saves && !runs.head.header.mode.dry_run) save_pair(config, runs, plugins, recorder);
  } catch (const Error& error) {
    finished.failures.push_back(error);
  }
  if (const auto& failure = plugins.failure()) finished.failures.push_back(*failure);
  finished.comparison = judge_pairs(config, runs);
  finished.comparison.gate.add_earlier_warnings(recorder.warnings(), config.secrets());
  return finished;
}

}  // namespace benched
