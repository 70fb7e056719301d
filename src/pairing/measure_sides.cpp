#include "benched/pairing/measure_sides.h"

#include "benched/analysis/causes.h"
#include "benched/base/hash.h"
#include "benched/base/units.h"
#include "benched/checkout/revisions.h"
#include "benched/measure/record.h"
#include "benched/measure/sharding.h"
#include "benched/model/shard.h"
#include "benched/os/interrupt.h"
#include "benched/pairing/round_runner.h"
#include "benched/pairing/side_counts.h"
#include "benched/project/identity.h"

namespace benched {
namespace {

/// Without --budget, the budget is the largest of three: a time for each benchmark, a minimum for a
/// small suite on a busy machine, and a number of starts of a slow program.
constexpr double budget_seconds_each = 2;
constexpr double least_budget_seconds = 20;
constexpr double least_budget_starts = 80;

double budget_for(const AbRequest& request, const LoadedSides& loaded) {
  const auto count = static_cast<double>(loaded.matches.size());
  if (request.profiled == Profiled::all)
    return (1 - sampled_share) * request.budget_seconds.value_or(usual_sampling_seconds) * count;
  if (request.budget_seconds) return *request.budget_seconds * count;
  double startup = 0;
  for (const Target& target : loaded.head.targets) startup += target.startup.wall_seconds;
  return std::max(
      {budget_seconds_each * count, least_budget_seconds, least_budget_starts * startup});
}

/// Drops what `identity` says of the working tree but is not true of this side, and fills in the
/// side's commit if it has one.
void describe_source(Identity& identity, const Side& side, const Config& config) {
  if (side.is_working_tree) return;
  const bool is_checked_out = side.commit && side.commit->hash == identity.revision;
  // A new branch starts at the same commit as the branch that it is compared with.
  const bool names_a_branch = side.commit && Revisions(config).is_branch(side.title);
  const bool is_on_branch = is_checked_out && (!names_a_branch || side.title == identity.branch);
  identity = {.name = identity.name,
              .repository = identity.repository,
              .version = is_checked_out ? identity.version : "",
              .branch = is_on_branch ? identity.branch : "",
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
  mark_skips(run, config.skip_messages);
  return run;
}

/// Throws unless the whole suite has a benchmark to judge. A shard with nothing to judge passes, so
/// without this check every shard could pass on nothing.
void require_gated_pair(const std::vector<MatchedBenchmark>& matches, const Policy& policy,
                        const RunReader& reader) {
  for (const MatchedBenchmark& match : matches) {
    for (const auto& [base, head] : match.ok_pairs(reader)) {
      // What a command reports is not known before it runs.
      if (!policy.is_gate() || match.newest().target->is_command ||
          !policy.thresholds_for(head).empty())
        return;
    }
  }
  throw input_error("nothing can be compared: base and head have no benchmark in common{}",
                    policy.is_gate() ? " that a threshold applies to" : "");
}

/// Drops the benchmarks of other shards. Head's name picks the shard, so that both sides of a
/// renamed benchmark stay together.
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

Error too_little_time(const AbRequest& request, const std::string& what_is_needed) {
  return input_error("--max-time {} is too short: {}; raise it, or select fewer benchmarks",
                     format_duration(request.max_seconds.value_or(0)), what_is_needed);
}

/// The processes of all rounds.
struct Rounds {
  Rounds(const Config& config, const Sides& sides, LoadedSides& loaded, const RoundOptions& options,
         os::Launcher& launcher, Sink& sink)
      : copies{FreshCopies(sides.base, config.cache_dir, launcher, sink),
               FreshCopies(sides.head, config.cache_dir, launcher, sink)},
        relinker(sides, copies, sink),
        runner(loaded.matches, options, copies, &relinker, sink) {}

  std::array<FreshCopies, 2> copies;
  Relinker relinker;
  RoundRunner runner;
};

void set_min_time(LoadedSides& loaded, const AbRequest& request) {
  for (Suite* suite : {&loaded.base, &loaded.head}) {
    for (Target& target : suite->targets) {
      if (!target.flags.min_time) target.flags.min_time = request.min_time;
    }
  }
}

/// Runs the rounds, and notes in `header` if they were a dry run. Returns how many benchmarks share
/// the risk of a false alarm.
std::size_t take_rounds(RoundRunner& runner, const AbRequest& request, LoadedSides& loaded,
                        const Policy& policy, const Deadline& deadline, RunHeader& header,
                        Sink& sink) {
  Matches all;
  for (MatchedBenchmark& match : loaded.matches) all.push_back(&match);
  const RoundsTaken taken = measure_in_rounds(
      runner, all,
      {policy, loaded.reader, static_cast<std::size_t>(header.shard_count()),
       std::min(budget_for(request, loaded), deadline.seconds_left()), request.placements},
      sink);
  header.mode.dry_run = runner.saw_dry_run();
  if (!taken.are_enough && os::interrupt_signal() == 0)
    throw too_little_time(
        request, fmt::format("the gate could not fail with fewer than {} rounds of each benchmark",
                             taken.fewest));
  return taken.benchmarks;
}

/// Makes the two runs of a pair from what has been measured so far. Each names the other as its
/// partner.
PairedRuns runs_of(const RunHeader& header, Pair pair, const Sides& sides,
                   const LoadedSides& loaded, const Config& config) {
  PairedRuns runs{run_of(header, sides, PairSide::base, loaded.base, config),
                  run_of(header, sides, PairSide::head, loaded.head, config)};
  pair.title = sides.base.title;
  pair.partner = runs.head.header.run_id;
  runs.base.header.pair = pair;
  pair.side = PairSide::head;
  pair.title = sides.head.title;
  pair.partner = runs.base.header.run_id;
  runs.head.header.pair = pair;
  link_to_batch(runs.base.header, runs.head.header);
  // So that the history lists base first.
  runs.head.header.started_at += std::chrono::microseconds(1);
  return runs;
}

void add_causes(PairedRuns& runs, const Comparison& comparison, const RunReader& reader) {
  for (Measurement& measurement : runs.head.measurements) {
    Measurement aliased = measurement;
    reader.apply(aliased);
    const auto profile = std::ranges::find(runs.profiles, aliased.id, &ProfiledBenchmark::id);
    const auto row = std::ranges::find_if(comparison.rows, [&](const Row& one) {
      return one.id == aliased.id && one.is_explicable();
    });
    if (profile == runs.profiles.end() || row == comparison.rows.end()) continue;
    const CostTrend trend =
        row->verdict == Verdict::regressed ? CostTrend::rising : CostTrend::falling;
    if (profile->timed)
      measurement.time_cause = time_cause(*profile->timed, profile->counted, trend);
    if (profile->counted)
      measurement.cause = count_cause(*profile->counted, measurement.time_cause, trend);
  }
}

PairedRuns measure_matches(const Config& config, const AbRequest& request, const Sides& sides,
                           LoadedSides& loaded, const Deadline& deadline, os::Launcher& launcher,
                           Sink& sink) {
  GateFlags flags = request.gate;
  flags.shows_counts = request.counts == true;
  // One command built both, so any difference in flags is a part of the change.
  flags.allow_mismatch = flags.allow_mismatch || (sides.base.built && sides.head.built) ||
                         sides.base.restored || sides.base.variant;
  for (const std::string& glob : sides.accepted) {
    sink.note(fmt::format("a commit accepts a slowdown of '{}'", glob));
    flags.accept.push_back(glob);
  }

  RunHeader header = begin_run(config, request.suite.selection);
  const Identities identities = identify_project(config, nullptr, launcher, sink);
  header.suite = identities.suite;
  header.subject = identities.subject;
  header.kind = RunKind::paired;
  header.mode.min_time = loaded.head.min_time(request.min_time.value_or(""));
  header.batch = request.batch;

  std::vector<MatchedBenchmark>& matches = loaded.matches;
  const Policy policy = make_policy(config, flags, nullptr);
  if (header.shard_count() > 1 && !matches.empty())
    require_gated_pair(matches, policy, loaded.reader);
  if (request.batch) keep_shard(matches, *request.batch, sink);
  // A profile has counts of its own.
  const bool is_default = config.counts == true && request.profiled != Profiled::all;
  const Counting counting{request.counts, is_default, policy.named_counts(), request.counts == true,
                          deadline};
  const bool counts_first = counting.is_wanted() && policy.names_only_counts();
  Pair pair{.id = random_id(), .gate = gate_settings(config, flags, nullptr)};
  std::optional<Rounds> rounds;
  if (!counts_first || count_without_rounds(matches, counting, sink)) {
    set_min_time(loaded, request);
    rounds.emplace(config, sides, loaded,
                   RoundOptions{contains(policy.named_measures(), peak_memory_measure), deadline},
                   launcher, sink);
    pair.intervals = static_cast<std::int64_t>(
        take_rounds(rounds->runner, request, loaded, policy, deadline, header, sink));
  }
  const auto finish = [&] {
    if (os::interrupt_signal() != 0) header.status = RunStatus::interrupted;
    header.ended_at = now();
    return runs_of(header, pair, sides, loaded, config);
  };
  const auto judge = [&](const PairedRuns& runs) {
    return judge_pairs(config, runs, {.thresholds_only = flags.thresholds_only});
  };
  if (counting.is_wanted() && !counts_first && !header.mode.dry_run)
    count_after_rounds(matches, counting, counting.is_needed() ? Comparison() : judge(finish()),
                       loaded.reader, sink);
  if (!counting.named.empty() && deadline.has_passed() && os::interrupt_signal() == 0)
    throw too_little_time(request, "the gate needs counts of each benchmark");
  PairedRuns runs = finish();
  if (request.profiled == Profiled::none || header.mode.dry_run) return runs;
  const Comparison comparison = judge(runs);
  ProfileRequest profiles = request.profiled == Profiled::all
                                ? profiles_of_all(matches, request.budget_seconds)
                                : profiles_of_changes(comparison, loaded);
  if (request.counts == false) profiles.counted.clear();
  profiles.deadline = deadline;
  runs.profiles =
      profile_benchmarks(profiles, rounds ? &rounds->runner : nullptr, loaded.reader, sink);
  add_causes(runs, comparison, loaded.reader);
  return runs;
}

}  // namespace

void check_settings(const Config& config, const AbRequest& request) {
  const Aliases aliases(config);
  make_policy(config, request.gate, nullptr);
  Counting{request.counts}.require_possible();
}

PairedRuns measure_sides(const Config& config, const AbRequest& request, const Sides& sides,
                         os::Launcher& launcher, Plugins& plugins, Sink& sink) {
  const Deadline deadline(request.max_seconds);
  LoadedSides loaded(config, request.suite, sides, launcher, plugins, sink);
  PairedRuns runs = measure_matches(config, request, sides, loaded, deadline, launcher, sink);
  loaded.finish();
  return runs;
}

Comparison judge_pairs(const Config& config, const PairedRuns& runs, const GateFlags& flags) {
  RunReader reader(config);
  const Run base = reader.apply(runs.base);
  return compare_pair(config, base, reader.apply(runs.head), flags);
}

}  // namespace benched
