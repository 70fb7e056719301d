#include "benched/workflow/run.h"

#include "benched/checkout/freshness.h"
#include "benched/query/selector.h"

namespace benched {
namespace {

std::optional<Comparison> change_since_previous(const Config& config, RunReader& reader,
                                                const Run& run, Sink& sink) {
  try {
    History history(config, reader, {}, sink);
    const StoreEntry* previous = previous_comparable(history, run);
    if (previous == nullptr) return std::nullopt;
    return compare_runs(history.load(*previous), run, {}, {});
  } catch (const Error& error) {
    sink.warn(fmt::format("no change can be shown: {}", error.what()));
    return std::nullopt;
  }
}

std::string save_run(const Config& config, Run& run, Plugins& plugins, std::vector<Error>& failures,
                     Sink& sink) {
  if (run.header.mode.dry_run) return "a dry run measures nothing, so it was not saved";
  try {
    if (const auto unsent = save_runs(config, {&run}, sink, &plugins)) {
      failures.push_back(*unsent);
      return fmt::format("saved run {} on this machine only", run.header.short_id());
    }
  } catch (const Error& error) {
    failures.push_back(error);
    return "the run was not saved";
  }
  const bool succeeded = run.header.status == RunStatus::success;
  return fmt::format("saved run {}{} in {}", run.header.short_id(),
                     succeeded ? "" : " as " + name_of(run.header.status), config.results.title());
}

}  // namespace

Counting counting_for(const Config& config, std::optional<bool> flag, bool is_quick) {
  Counting counting{flag, config.counts == true && !is_quick,
                    make_policy(config, {}, nullptr).named_counts()};
  counting.require_possible();
  return counting;
}

FinishedRun run_suite(const Config& config, const RunRequest& request, RunSteps steps, Sink& sink) {
  RunReader reader(config);
  const auto is_there = [](const fs::path& path) {
    return os::exists(path) || !os::expand_glob(path).empty();
  };
  // The folder that `init` names is made by the first build.
  if (steps.building != Building::never && !config.build_command.empty() &&
      !config.has_default_paths && !config.benchmark_paths.empty() && request.suite.paths.empty() &&
      config.given_commands.empty() && std::ranges::none_of(config.benchmark_paths, is_there))
    steps.building = Building::always;
  if (steps.building == Building::always) build_in_place(config, sink);
  if (steps.building != Building::never)
    refresh_programs(config, programs_of(config, request.suite), steps.building == Building::always,
                     sink);
  Plugins plugins(config, sink);
  Run run = measure_suite(config, request, plugins, sink);
  plugins.enrich_run(run);
  FinishedRun finished{.shown = run};
  std::vector<Error>& failures = finished.failures;
  try {
    finished.shown = reader.apply(run);
    if (steps.compares)
      finished.change = change_since_previous(config, reader, finished.shown, sink);
  } catch (const Error& error) {
    failures.push_back(error);
  }
  finished.saving =
      steps.saves ? save_run(config, run, plugins, failures, sink) : "the run was not saved";
  finished.shown.header.batch = run.header.batch;
  if (const auto& failure = plugins.failure()) failures.push_back(*failure);
  if (run.header.status == RunStatus::failed &&
      (run.header.counts.failed > 0 || !run.header.problems.empty())) {
    failures.emplace_back(ErrorKind::benchmark, "the run failed: " + failure_summary(run));
  }
  return finished;
}

}  // namespace benched
