#include "benched/pairing/measure_sides.h"

#include "benched/base/hash.h"
#include "benched/checkout/revisions.h"
#include "benched/measure/record.h"
#include "benched/measure/sharding.h"
#include "benched/model/shard.h"
#include "benched/os/interrupt.h"
#include "benched/pairing/pair_runner.h"
#include "benched/pairing/placements.h"
#include "benched/pairing/side_counts.h"
#include "benched/pairing/side_profiles.h"
#include "benched/project/identity.h"

namespace benched {
namespace {

/// However small the budget, since links take their time.
constexpr double least_placement_seconds = 30;

double longest_startup(const Suite& suite) {
  double startup = 0;
  for (const Target& target : suite.targets)
    startup = std::max(startup, target.startup.wall_seconds);
  return startup;
}

/// The project's identity, as far as it is true of this side.
void describe_source(Identity& identity, const Side& side, const Config& config) {
  if (side.is_working_tree) return;
  const bool is_checked_out = side.commit && side.commit->hash == identity.revision;
  identity = {.name = identity.name,
              .repository = identity.repository,
              .version = is_checked_out ? identity.version : "",
              .branch = is_checked_out ? identity.branch : "",
              .labels = identity.labels};
  if (side.commit) set_clean_commit(identity, *side.commit, Revisions(config).repository(), config);
}

Run run_of(RunHeader header, const Sides& sides, PairSide which, const Suite& suite,
           const Config& config) {
  const bool is_head = which == PairSide::head;
  const Side& side = is_head ? sides.head : sides.base;
  header.run_id = random_id();
  header.build_seconds = side.build_seconds;
  header.problems = suite.problems;
  header.left_out_executables = suite.left_out;
  if (side.restored) {
    header.suite = side.restored->run().suite;
    header.subject = side.restored->run().subject;
  } else if (side.commit) {
    const Revisions revisions(config);
    if (revisions.are_of(config.suite, config)) describe_source(header.suite, side, config);
    if (revisions.are_of(config.subject, config)) describe_source(header.subject, side, config);
  } else {
    // Only the user can say what an executable or a folder was built from.
    const bool is_named = is_head && !config.subject.revision.empty();
    describe_source(header.suite, side, config);
    if (config.subject.path.empty() && config.subject.distribution.empty() && !is_named)
      describe_source(header.subject, side, config);
  }
  Run run{.header = std::move(header), .measurements = measured_benchmarks(suite.targets)};
  for (const Target& target : suite.targets) {
    run.header.environment.executables.push_back(target.facts);
    if (side.built) {
      run.header.environment.executables.back().path =
          os::relative_if_within(target.file, side.tree);
    }
  }
  conclude(run);
  return run;
}

/// A shard with nothing to judge passes, so each must see that the suite has something.
void require_gated_pair(const std::vector<MatchedBenchmark>& matches, const PairGate& gate) {
  const Policy& policy = gate.policy;
  for (const MatchedBenchmark& match : matches) {
    for (const auto& [base, head] : match.ok_pairs(gate.reader)) {
      // What a command reports is not known before it runs.
      if (!policy.is_gate() || match.newest().target->is_command ||
          !policy.thresholds_for(head).empty())
        return;
    }
  }
  throw input_error("nothing can be compared: base and head have no benchmark in common{}",
                    policy.is_gate() ? " that a threshold applies to" : "");
}

/// By head's name, so that a renamed benchmark keeps both its sides together.
void keep_shard(std::vector<MatchedBenchmark>& matches, const Batch& batch, Sink& sink) {
  const std::size_t all = matches.size();
  std::erase_if(matches, [&](const MatchedBenchmark& match) {
    const ListedBenchmark& side = match.newest();
    return side.target->shard_for(*side.named, batch.shard_count) != batch.shard;
  });
  note_shard(batch, matches.size(), all, sink);
}

void link_to_batch(RunHeader& base, RunHeader& head) {
  if (!base.batch || !head.batch || head.batch->id.empty()) return;
  base.batch->run_id = head.batch->partner =
      joined_run_id(*head.batch, {&base, &head}, "base" + base.variant());
  head.batch->run_id = base.batch->partner =
      joined_run_id(*head.batch, {&base, &head}, "head" + head.variant());
}

}  // namespace

void check_settings(const Config& config, const AbRequest& request) {
  const Aliases aliases(config);
  make_policy(config, request.gate, nullptr);
  Counting{request.counts}.require_possible();
}

PairedRuns measure_sides(const Config& config, const AbRequest& request, const Sides& sides,
                         os::Launcher& launcher, Plugins& plugins, Sink& sink) {
  LoadedSides loaded(config, request.suite, sides, launcher, plugins, sink);
  PairedRuns runs = measure_matches(config, request, sides, loaded, launcher, sink);
  loaded.finish();
  return runs;
}

PairedRuns measure_matches(const Config& config, const AbRequest& request, const Sides& sides,
                           LoadedSides& loaded, os::Launcher& launcher, Sink& sink) {
  GateFlags flags = request.gate;
  flags.shows_counts = request.counts == true;
  // One command built both, so any difference in flags is a part of the change.
  flags.allow_mismatch = flags.allow_mismatch || (sides.base.built && sides.head.built) ||
                         sides.base.restored || sides.base.variant;
  for (const std::string& glob : sides.accepted) {
    sink.note(fmt::format("a commit accepts a slowdown of '{}'", glob));
    flags.accept.push_back(glob);
  }

  const Suite& base = loaded.base;
  const Suite& head = loaded.head;
  std::vector<MatchedBenchmark>& matches = loaded.matches;

  RunHeader header = begin_run(config, request.suite.selection);
  const Identities identities = identify_project(config, nullptr, launcher, sink);
  header.suite = identities.suite;
  header.subject = identities.subject;
  header.kind = RunKind::paired;
  TimeLimits limits{.max_seconds = request.max_seconds};
  limits.budget_seconds = request.budget_seconds.value_or(limits.budget_seconds);
  const MinTimes min_times =
      choose_min_times(request.min_time, longest_startup(head), limits.budget_seconds);
  header.mode.min_time = head.min_time(min_times.alone);

  header.batch = request.batch;
  const PairGate gate{make_policy(config, flags, nullptr), RunReader(config),
                      static_cast<std::size_t>(header.shard_count())};
  if (gate.shards > 1 && !matches.empty()) require_gated_pair(matches, gate);
  if (request.batch) keep_shard(matches, *request.batch, sink);
  const Counting counting{request.counts, config.counts == true, gate.policy.named_counts(),
                          request.counts == true};
  const bool needs_times = count_sides(matches, counting, gate.policy, sink);
  std::size_t intervals = 0;
  if (needs_times) {
    std::array copies{FreshCopies(sides.base, config.cache_dir, launcher, sink),
                      FreshCopies(sides.head, config.cache_dir, launcher, sink)};
    Relinker relinker(sides, copies, sink);
    PairRunner runner(min_times, copies, request.placements == 0 ? nullptr : &relinker, sink);
    intervals = measure_pairs(runner, matches, gate, limits, sink);
    header.mode.dry_run = runner.saw_dry_run();
    if (request.placements != 0 && !header.mode.dry_run) {
      const double budget = limits.budget_seconds * static_cast<double>(matches.size());
      measure_placements(runner, relinker, matches, gate, intervals,
                         {request.placements.value_or(0),
                          std::max(least_placement_seconds, 4 * budget), request.max_seconds},
                         sink);
    }
  }
  if (os::interrupt_signal() != 0) header.status = RunStatus::interrupted;
  header.ended_at = now();
  PairedRuns runs{run_of(header, sides, PairSide::base, base, config),
                  run_of(header, sides, PairSide::head, head, config)};
  Pair pair{.id = random_id(),
            .side = PairSide::base,
            .title = sides.base.title,
            .partner = runs.head.header.run_id,
            .intervals = static_cast<std::int64_t>(intervals),
            .gate = gate_settings(config, flags, nullptr)};
  runs.base.header.pair = pair;
  pair.side = PairSide::head;
  pair.title = sides.head.title;
  pair.partner = runs.base.header.run_id;
  runs.head.header.pair = pair;
  link_to_batch(runs.base.header, runs.head.header);
  // So that the history lists base first.
  runs.head.header.started_at += std::chrono::microseconds(1);
  if (request.finds_functions && request.counts != false) {
    const auto causes = causes_of_regressions(
        judge_pairs(config, runs, {.thresholds_only = flags.thresholds_only}), loaded, sink);
    for (Measurement& measurement : runs.head.measurements) {
      Measurement aliased = measurement;
      loaded.reader.apply(aliased);
      if (causes.contains(aliased.id)) measurement.cause = causes.at(aliased.id);
    }
  }
  return runs;
}

Comparison judge_pairs(const Config& config, const PairedRuns& runs, const GateFlags& flags) {
  RunReader reader(config);
  const Run base = reader.apply(runs.base);
  return compare_pair(config, base, reader.apply(runs.head), flags);
}

}  // namespace benched
