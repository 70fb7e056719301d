#include "benched/measure/record.h"

#include <algorithm>

#include "benched/base/hash.h"
#include "benched/base/version.h"
#include "benched/measure/benchmark_hooks.h"
#include "benched/measure/conditions.h"
#include "benched/measure/inputs.h"
#include "benched/measure/runner.h"
#include "benched/measure/sharding.h"
#include "benched/model/shard.h"
#include "benched/os/host.h"
#include "benched/os/interrupt.h"
#include "benched/os/secrets.h"
#include "benched/project/identity.h"

namespace benched {
namespace {

Schedule make_schedule(const RunRequest& request) {
  return {.rounds = request.rounds.value_or(request.quick ? 1 : 5),
          .min_time = request.min_time.value_or(request.quick ? "0.05" : "0.1"),
          .rounds_are_default = !request.rounds};
}

}  // namespace

RunHeader begin_run(const Config& config, const Selection& selection) {
  RunHeader header;
  header.run_id = random_id();
  header.started_at = now();
  header.provenance = {.benched_version = program_version(), .load_average = os::load_average()};
  header.machine = describe_machine(config.machine);
  header.selection = selection;
  if (!config.launcher.empty()) {
    header.mode.launcher = fs::path(config.launcher.front()).filename();
    header.mode.launcher_digest = short_hash(sha256(os::masked_command(
        {config.launcher.begin() + 1, config.launcher.end()}, os::inherited_variables())));
  }
  return header;
}

Run measure_suite(const Config& config, const RunRequest& request, Plugins& plugins,
                  Executor& executor, Sink& sink, const FollowUp& follow_up) {
  Run run{.header = begin_run(config, request.suite.selection)};
  RunHeader& header = run.header;

  Toolchains toolchains;
  BenchmarkHooks hooks(plugins, "");
  Suite suite = load_suite(config, request.suite, toolchains, executor.launcher(), sink, &hooks);
  header.problems = suite.problems;
  header.left_out_executables = suite.left_out;
  const Target& first = suite.targets.front();
  const Identities identities =
      identify_project(config, first.file.empty() ? nullptr : toolchains.tree_of(first.file),
                       executor.launcher(), sink);
  header.suite = identities.suite;
  header.subject = identities.subject;

  const Schedule schedule = make_schedule(request);
  header.mode.quick = request.quick;
  header.mode.min_time = suite.min_time(schedule.min_time);
  header.mode.isolation = request.suite.overrides.isolation.value_or(first.facts.isolation);
  if (request.batch) {
    Batch& batch = header.batch.emplace(*request.batch);
    if (!batch.id.empty()) batch.run_id = joined_run_id(batch, {&header}, config.variant);
    const std::size_t all = suite.benchmarks().size();
    for (Target& target : suite.targets) keep_shard(target, batch.shard, batch.shard_count);
    note_shard(batch, suite.benchmarks().size(), all, sink);
  }
  suite.prepare(toolchains, executor.launcher());
  const BuiltCheckout* built = request.suite.overrides.built;
  const fs::path tree = built != nullptr ? built->folder : config.checkout();
  for (Target& target : suite.targets)
    record_files(target, {tree, config.folder_of(config.subject)}, executor.launcher());
  warn_of_poor_conditions(suite.targets, sink);
  run_benchmarks(executor, suite.targets, schedule, header, sink);
  describe_inputs(suite.targets, config, tree, header.started_at);
  if (!header.mode.dry_run) add_counts(as_single_versions(suite.targets), request.counting, sink);
  run.measurements = measured_benchmarks(suite.targets);

  for (const Target& target : suite.targets) header.environment.executables.push_back(target.facts);
  if (os::interrupt_signal() != 0) header.status = RunStatus::interrupted;
  header.ended_at = now();
  conclude(run);
  mark_skips(run, config.skip_messages);
  if (follow_up) follow_up(run, suite);
  hooks.end(suite);
  return run;
}

void require_store(const Config& config, Sink& sink) {
  Store(config, Store::Use::write, sink).require_writable();
}

std::optional<Error> save_runs(const Config& config, const std::vector<Run*>& runs, Sink& sink,
                               Plugins* plugins) {
  Store store(config, Store::Use::write, sink);
  for (Run* run : runs) {
    number_attempt(config, run->header);
    store.add(*run);
  }
  try {
    store.flush();
  } catch (const Error& error) {
    return error;
  }
  for (const Run* run : runs) {
    if (plugins != nullptr) plugins->after_store(*run);
  }
  return std::nullopt;
}

}  // namespace benched
