#include "benched/workflow/run.h"

#include <fmt/ranges.h>

#include "benched/pairing/side_suite.h"
#include "benched/workflow/follow_up.h"

namespace benched {
namespace {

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

/// Before library 1.8, an error is the only way to say that the CPU lacks a feature.
std::string advice_on_skips(const Run& run) {
  constexpr std::size_t most_messages = 10;
  Strings messages;
  for (const Measurement& one : run.measurements) {
    const std::string message = split(one.message, '\n').front();
    const bool is_its_own = one.status == MeasurementStatus::error && one.group != command_group &&
                            !message.empty() && !has_substring(message, "exited with code");
    if (is_its_own && !contains(messages, message) && messages.size() < most_messages)
      messages.push_back(message);
  }
  if (messages.empty()) return {};
  return fmt::format(
      "\nif that only means that it cannot run here, put this at the top of benched.toml:\n"
      "skip_messages = [{:?}]",
      fmt::join(messages, ", "));
}

}  // namespace

Counting counting_for(const Config& config, std::optional<bool> flag, bool is_quick) {
  Counting counting{flag, config.counts == true && !is_quick,
                    make_policy(config, {}, nullptr).named_counts()};
  counting.require_possible();
  return counting;
}

bool times_build(const Config& config, bool flag, bool is_quick) {
  // A command may report a measure of that name itself.
  return flag || (!is_quick && config.wanted_commands().empty() &&
                  contains(make_policy(config, {}, nullptr).named_measures(), build_time_measure));
}

FinishedRun run_suite(const Config& config, RunRequest request, RunSteps steps, Sink& sink) {
  // First, so that its supervisor starts in the meantime.
  Executor executor(sink);
  RunReader reader(config);
  std::optional<BuildCache> cache;
  Side side{.tree = config.checkout()};
  const bool is_in_place = is_built_in_place(config);
  if (request.times_build && !os::checkout_root(config.root))
    throw input_error(
        "a clean build is timed in a copy of the project, and only one in git can be copied");
  if (!is_in_place || request.times_build) cache.emplace(config, executor.launcher(), sink);
  if (is_in_place) {
    bring_up_to_date(config, request.suite, steps.building, executor.launcher(), sink);
  } else if (cache) {
    if (!request.suite.paths.empty())
      throw input_error(
          "a variant builds its own executables; select among them with --group NAME");
    side = build_variant(config, std::nullopt, *cache);
    request.suite = suite_of_side(request.suite, config, side, sink);
  }
  if (request.times_build && cache)
    side.build_seconds = cache->time_clean_build(config, std::nullopt);
  if (is_in_place) cache.reset();
  Plugins plugins(config, sink);
  std::optional<Run> previous;
  Run run = measure_suite(
      config, request, plugins, executor, sink, [&](Run& measured, const Suite& suite) {
        if (steps.saves) keep_programs(config, suite, sink);
        previous = follow_up({&config, side.tree}, steps.rechecks, measured, suite, reader, sink);
      });
  run.header.build_seconds = side.build_seconds;
  plugins.enrich_run(run);
  FinishedRun finished{.shown = run};
  std::vector<Error>& failures = finished.failures;
  try {
    finished.shown = reader.apply(run);
    if (previous) finished.change = compare_runs(*previous, finished.shown, {}, {});
  } catch (const Error& error) {
    failures.push_back(error);
  }
  finished.saving =
      steps.saves ? save_run(config, run, plugins, failures, sink) : "the run was not saved";
  finished.shown.header.batch = run.header.batch;
  if (const auto& failure = plugins.failure()) failures.push_back(*failure);
  if (run.header.status == RunStatus::failed &&
      (run.header.counts.failed > 0 || !run.header.problems.empty())) {
    failures.emplace_back(ErrorKind::benchmark, "the run failed: " + failure_summary(run) +
                                                    advice_on_skips(finished.shown));
  }
  return finished;
}

}  // namespace benched
