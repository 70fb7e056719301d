// Decides which processes a round starts. round_results.cpp reads their results.
//
// A round's ratio is fair if both sides meet the same conditions, and the closer in time they run,
// the more of the machine's noise cancels. So a benchmark starts in the most precise shape that its
// program allows, and shares a process with others to save starts. If that fails, it moves to a
// safer shape for good, and is tried again within the same round.
//
// The statistics assume that rounds are independent. So each round has new processes, new copies of
// the programs, and a random first CPU.
#include "benched/pairing/round_runner.h"

#include <algorithm>

#include "benched/measure/harness.h"
#include "benched/os/host.h"

namespace benched {
namespace {

/// The minimum time of a benchmark in a plain round, where Google Benchmark picks the iterations.
constexpr double plain_seconds = 0.01;
constexpr std::size_t most_samples_of_a_placement = 5;
/// Long enough for about five hundred samples of each side.
constexpr double sampled_round_seconds = 0.05;
/// Each side may have this share of the memory that is free.
constexpr double memory_share = 0.4;

bool is_in_order(const MatchedBenchmark& earlier, const MatchedBenchmark& later) {
  return std::ranges::equal(earlier.sides, later.sides, [](const auto& one, const auto& other) {
    return one.named == nullptr || other.named == nullptr || one.named < other.named;
  });
}

}  // namespace

double RoundRunner::Program::startup_seconds() const {
  double seconds = 0;
  for (const Target* target : targets) {
    if (target != nullptr) seconds = std::max(seconds, target->startup.wall_seconds);
  }
  return seconds;
}

RoundRunner::RoundRunner(std::vector<MatchedBenchmark>& matches, const RoundOptions& options,
                         std::array<FreshCopies, 2>& copies, Relinker* relinker, Sink& sink)
    : options_(options),
      copies_(&copies),
      relinker_(relinker),
      processes_(copies, options.deadline, sink),
      cpus_(os::allowed_cpus()),
      memory_limit_bytes_(std::llround(memory_share * static_cast<double>(os::free_memory()))) {
  std::map<const Target*, bool> takes_turns;
  // Benchmarks that both sides have come first, since they show which two programs belong together.
  for (const std::size_t sides : {2, 1}) {
    for (MatchedBenchmark& match : matches) {
      if (match.versions().size() != sides) continue;
      Member& member = members_.emplace(&match, Member{&match, Pace(match.newest())}).first->second;
      for (const auto& [target, named] : match.versions()) {
        if (!takes_turns.contains(target))
          takes_turns[target] = target->harness->takes_turns(*target);
        if (target->startup.peak_memory_bytes > memory_limit_bytes_)
          member.shape = std::max(member.shape, Shape::apart);
        // The passes of two benchmarks with the same name cannot be told apart.
        if (!takes_turns[target] || named->benchmarks.size() > 1) member.shape = Shape::plain;
        member.has_own_process |= options.measures_memory || target->is_isolation_chosen;
      }
      program_of(match).members.push_back(&member);
    }
  }
}

RoundRunner::Program& RoundRunner::program_of(const MatchedBenchmark& match) {
  const std::array targets{match.sides[0].target, match.sides[1].target};
  const auto found = std::ranges::find_if(programs_, [&](const Program& one) {
    return std::ranges::equal(one.targets, targets, [](const Target* known, const Target* own) {
      return own == nullptr || own == known;
    });
  });
  return found != programs_.end() ? *found : programs_.emplace_back(Program{targets});
}

bool RoundRunner::Group::admit(Member& member) {
  const auto place = std::ranges::find_if(
      members, [&](const Member* other) { return !is_in_order(*other->match, *member.match); });
  const bool fits = std::all_of(place, members.end(), [&](const Member* other) {
    return is_in_order(*member.match, *other->match);
  });
  if (fits) members.insert(place, &member);
  return fits;
}

/// For `isolation = "executable"`. A benchmark may depend on those before it, so all that still
/// work are run, whether or not they need a sample.
RoundRunner::Group RoundRunner::group_of_all(const Program& program) {
  Group all;
  for (Member* member : program.members) {
    if (!member->is_pending && !member->match->has_ok_side()) continue;
    all.shape = std::max(all.shape, member->shape);
    if (all.admit(*member)) continue;
    all.shape = Shape::plain;
    all.members.push_back(member);
  }
  return all;
}

std::vector<RoundRunner::Group> RoundRunner::groups_of(const Program& program) {
  const Target& target = program.newest();
  if (target.facts.isolation == Isolation::executable && !target.is_command)
    return {group_of_all(program)};
  std::vector<Group> groups;
  std::vector<Group> own_process_groups;
  for (Member* member : program.members) {
    if (!member->is_pending) continue;
    // Without turns, a benchmark's two samples are closest in time if it has its own processes.
    if (member->has_own_process || (member->shape != Shape::turns && !target.starts_slowly())) {
      own_process_groups.push_back({member->shape, {member}});
    } else if (std::ranges::none_of(groups, [&](Group& group) {
                 return group.shape == member->shape && group.admit(*member);
               })) {
      groups.push_back({member->shape, {member}});
    }
  }
  for (std::size_t i = 0; i < groups.size(); ++i) {
    Strings names;
    for (const Member* member : groups[i].members)
      names.push_back(member->match->newest().named->raw_name);
    const auto fitting = static_cast<std::ptrdiff_t>(target.harness->names_per_job(target, names));
    if (fitting == std::ssize(names)) continue;
    Group rest{groups[i].shape, {groups[i].members.begin() + fitting, groups[i].members.end()}};
    groups[i].members.resize(fitting);
    groups.push_back(std::move(rest));
  }
  std::ranges::move(own_process_groups, std::back_inserter(groups));
  return groups;
}

PaceSetting RoundRunner::setting_for(const Program& program, const Group& group) const {
  const std::string asked = program.newest().flags.min_time.value_or("");
  const double startup = program.startup_seconds() / static_cast<double>(group.members.size());
  return {parse_number(asked).value_or(0), startup, program.is_only_tenfold,
          sampled_ ? std::max(sampled_round_seconds, startup) : 0};
}

void RoundRunner::order_plain(PairOrder& order, const Program& program, const Group& group) const {
  const double seconds = std::max(plain_seconds, setting_for(program, group).startup_seconds / 4);
  order.min_time = program.newest().flags.min_time.value_or(fmt::format("{:.3f}", seconds));
  if (const std::int64_t known = group.members.front()->iterations;
      known > 0 && group.members.size() == 1)
    order.min_time = fmt::format("{}x", known);
  // A warm-up keeps the first call out of the sample. It is set by a variable, which releases
  // before 1.6.2 ignore, while they would reject the flag.
  if (std::ranges::none_of(group.members, [](const Member* one) { return one->pace.is_fixed(); }))
    order.variables["BENCHMARK_MIN_WARMUP_TIME"] = steered_min_time;
}

PairOrder RoundRunner::order_for(const Program& program, const Group& group) const {
  PairOrder order{.targets = {program.targets[0], program.targets[1]},
                  .placement = placement_,
                  .is_sampled = sampled_.has_value()};
  const PaceSetting setting = setting_for(program, group);
  for (Member* member : group.members) {
    TurnPlan plan = member->pace.plan(setting);
    // The sides must not overlap during a search, where each pass depends on the other side's. Nor
    // may they overlap after a benchmark whose last passes are timed repetitions.
    const bool follows_repetitions =
        !order.plans.empty() && order.plans.back().turns == turns::most_passes;
    plan.starts_at_once = program.may_start_at_once && plan.first_turn > 0 &&
                          plan.searched_seconds == 0 && !follows_repetitions;
    for (const std::size_t side : {0, 1}) {
      const NamedBenchmarks* named = member->match->sides.at(side).named;
      if (named == nullptr || !named->has_ok()) continue;
      plan.places.at(side) = static_cast<int>(order.raw_names.at(side).size());
      order.raw_names.at(side).push_back(named->raw_name);
    }
    if (group.shape != Shape::plain) order.plans.push_back(std::move(plan));
  }
  if (group.shape == Shape::plain) {
    order_plain(order, program, group);
    return order;
  }
  const std::string asked = program.newest().flags.min_time.value_or("");
  order.min_time = asked.ends_with('x') ? asked : steered_min_time;
  if (program.newest().flags.interleaved) order.arguments.emplace_back(no_interleaving_flag);
  if (program.is_only_tenfold)
    order.arguments.push_back(fmt::format("--benchmark_repetitions={}", tenfold_repetitions));
  order.rules = {.is_together = group.shape == Shape::turns,
                 .memory_limit_bytes = memory_limit_bytes_,
                 .cpus = cpus_};
  return order;
}

bool RoundRunner::run_group(Program& program, const Group& group) {
  const Stopwatch stopwatch;
  const PairOrder order = order_for(program, group);
  const std::optional<PairResult> result = processes_.run(order);
  if (!result) return false;
  // Each benchmark is charged for its own passes, and for an equal share of the remaining time.
  std::vector<double> own(group.members.size());
  double rest = stopwatch.seconds();
  for (std::size_t i = 0; i < order.plans.size(); ++i) {
    for (const turns::SideOfSlot& side : result->turns->slot(i).sides) {
      // The first pass's set-up may hold the start of the process.
      own[i] -= side.passes[0].setup_seconds;
      for (const turns::Pass& pass : side.passes) own[i] += pass.loop_seconds + pass.setup_seconds;
    }
    rest -= own[i];
  }
  for (std::size_t i = 0; i < own.size(); ++i) {
    Member& member = *group.members[i];
    member.match->seconds += own[i] + std::max(rest, 0.0) / static_cast<double>(own.size());
    member.has_shared_a_process |= own.size() > 1;
  }
  take_results(program, group, order, *result);
  for (std::size_t i = 0; i < order.plans.size(); ++i) {
    const auto& [base, head] = result->turns->slot(i).sides;
    program.is_only_tenfold |= base.is_only_tenfold || head.is_only_tenfold;
  }
  return true;
}

bool RoundRunner::measure(const Matches& matches) {
  if (!cpus_.empty())
    std::ranges::rotate(cpus_, cpus_.begin() + static_cast<int>(random_() % cpus_.size()));
  for (auto& [match, member] : members_) member.is_pending = false;
  for (const MatchedBenchmark* match : matches) members_.at(match).is_pending = true;
  for (FreshCopies& copies : *copies_) copies.renew();
  for (Program& program : programs_) {
    while (std::ranges::any_of(program.members, &Member::is_pending)) {
      for (const Group& group : groups_of(program)) {
        if (!run_group(program, group)) return false;
      }
    }
  }
  return true;
}

bool RoundRunner::run_round(const Matches& matches, std::optional<std::size_t> placement) {
  placement_ = placement;
  if (!placement) {
    if (relinker_ != nullptr) relinker_->restore();
    return measure(matches);
  }
  const Stopwatch stopwatch;
  relinker_->place(matches, *placement);
  const double link_seconds = stopwatch.seconds();
  for (MatchedBenchmark* match : matches) {
    members_.at(match).pace.settle();
    match->seconds += link_seconds / static_cast<double>(matches.size());
  }
  // Processes of one placement differ too. So while they cost less than the link did, take several
  // samples, whose median counts as one round.
  std::size_t samples = 0;
  do {
    if (!measure(matches)) return false;
  } while (++samples < most_samples_of_a_placement && stopwatch.seconds() < 2 * link_seconds);
  for (MatchedBenchmark* match : matches) ++match->placements;
  return true;
}

std::optional<SampledRounds> RoundRunner::run_sampled_round(const Matches& matches) {
  sampled_.emplace();
  Matches followed;
  for (auto* match : matches) {
    Member& member = members_.at(match);
    member.pace.settle();
    (*sampled_)[match].obstacle =
        "benched cannot follow its timed loop, as with Catch2, a static or sanitized program, or "
        "two benchmarks of one name";
    if (member.shape != Shape::plain || match->newest().target->is_command)
      followed.push_back(match);
  }
  const bool is_complete = run_round(followed, std::nullopt);
  std::optional<SampledRounds> rounds = std::exchange(sampled_, std::nullopt);
  return is_complete ? std::move(rounds) : std::nullopt;
}

std::optional<std::string> RoundRunner::obstacle_to_placing(const MatchedBenchmark& match) {
  if (relinker_ == nullptr || !relinker_->differ(match)) return std::nullopt;
  return relinker_->obstacle(match);
}

bool RoundRunner::give_own_process(MatchedBenchmark& match) {
  Member& member = members_.at(&match);
  const Target& target = *match.newest().target;
  // The benchmark's rounds so far may be thrown away, so there must be time to repeat them.
  if (target.facts.isolation == Isolation::executable || target.starts_slowly() ||
      options_.deadline.seconds_left() < clock_.seconds())
    return false;
  return !std::exchange(member.has_own_process, true) && member.has_shared_a_process;
}

}  // namespace benched
