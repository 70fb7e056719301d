// What a round makes of its processes: a sample, another try in a safer shape, or a failure. Only a
// benchmark that fails alone, and without the preloaded library, has failed.
#include <algorithm>

#include "benched/base/log.h"
#include "benched/measure/collector.h"
#include "benched/measure/harness.h"
#include "benched/pairing/round_runner.h"

namespace benched {
namespace {

using Results = std::array<std::vector<Measurement>, 2>;

/// How one benchmark fared in the processes that ran it. Later ones outweigh earlier ones.
enum class Fate { measured, skipped, failed_on_one_side, failed, not_reached };

Results results_of(const MatchedBenchmark& match, const PairResult& pair) {
  Results results;
  for (const std::size_t side : {0, 1}) {
    if (const NamedBenchmarks* named = match.sides.at(side).named)
      results.at(side) = results_for(pair.jobs.at(side), *named);
  }
  return results;
}

/// `is_blamed` says for each side whether an earlier benchmark had no result. If a process died,
/// only the first benchmark without a result is to blame, and the later ones were not reached.
Fate fate_of(const MatchedBenchmark& match, const PairResult& pair, const Results& results,
             std::array<bool, 2>& is_blamed) {
  std::size_t sides = 0;
  std::size_t skipped = 0;
  std::size_t failed = 0;
  bool is_reached = true;
  for (const std::size_t side : {0, 1}) {
    const NamedBenchmarks* named = match.sides.at(side).named;
    if (named == nullptr || !named->has_ok()) continue;
    ++sides;
    const JobResult& job = pair.jobs.at(side);
    const std::vector<Measurement>& own = results.at(side);
    if (job.outcome.ending == os::Ending::timed_out && own.empty() && !is_blamed.at(side)) {
      is_blamed.at(side) = true;
      return Fate::failed;
    }
    if (own.empty()) {
      const bool is_innocent = job.outcome.ending == os::Ending::interrupted ||
                               (std::exchange(is_blamed.at(side), true) && !job.is_clean());
      is_reached = is_reached && !is_innocent;
      failed += is_innocent ? 0 : 1;
    } else if (std::ranges::any_of(own, &Measurement::failed)) {
      ++failed;
    } else if (std::ranges::none_of(own, &Measurement::ok)) {
      ++skipped;
    }
  }
  if (failed == sides) return Fate::failed;
  if (skipped == sides) return Fate::skipped;
  if (failed + skipped > 0) return Fate::failed_on_one_side;
  return is_reached ? Fate::measured : Fate::not_reached;
}

/// Whether a process failed before its first benchmark or after its last, so that no benchmark is
/// to blame.
bool has_failed_as_a_whole(const PairOrder& order, const PairResult& result) {
  return std::ranges::any_of(std::array<std::size_t, 2>{0, 1}, [&](std::size_t side) {
    const JobResult& job = result.jobs.at(side);
    const std::size_t reported = job.output.measurements.size();
    const bool has_begun = reported > 0 || !job.output.executable.library_build_type.empty();
    return !job.outcome.succeeded() && job.outcome.ending != os::Ending::interrupted &&
           (!has_begun || (!job.output.truncated && reported >= order.raw_names.at(side).size()));
  });
}

/// The samples and iterations of each turn, up to the first turn that a side did not make.
std::vector<SampledRound::Turn> turns_of(const PairResult& result, std::size_t slot_number) {
  const turns::Slot& slot = result.turns->slot(slot_number);
  std::vector<SampledRound::Turn> turns;
  for (std::uint32_t pass = slot.first_turn; slot.is_turn(pass); ++pass) {
    SampledRound::Turn turn;
    for (const std::size_t side : {0, 1}) {
      if (slot.sides.at(side).place < 0) continue;
      turn.iterations.at(side) = iterations_in(slot.sides.at(side), pass);
      std::ranges::copy_if(
          result.samples.at(side), std::back_inserter(turn.samples.at(side)),
          [&](const Sample& one) { return one.benchmark == slot_number && one.pass == pass; });
    }
    if (std::ranges::min(turn.iterations) == 0) break;
    turns.push_back(std::move(turn));
  }
  return turns;
}

void take_samples(SampledRound& round, Fate fate, const PairOrder& order, const PairResult& result,
                  std::size_t slot_number) {
  if (fate != Fate::measured) {
    round.obstacle = "it fails while it is sampled";
  } else if (result.turns) {
    round.turns = turns_of(result, slot_number);
  } else if (order.targets[1]->is_command) {
    round.turns = {{result.samples}};
  }
  if (!round.turns.empty()) round.obstacle.clear();
}

}  // namespace

void RoundRunner::step_down(Member& member, Shape shape, const char* reason) {
  member.shape = std::max(member.shape, shape);
  member.match->may_need_longer_turns = false;
  log_debug("{} {}, so its sides run {}", member.match->newest().title(), reason,
            member.shape == Shape::plain ? "by themselves" : "one after the other");
}

void RoundRunner::take_results(Program& program, const Group& group, const PairOrder& order,
                               const PairResult& result) {
  const bool is_whole_failure = has_failed_as_a_whole(order, result);
  const bool is_last_resort =
      group.shape == Shape::plain &&
      (group.members.size() == 1 || program.newest().facts.isolation == Isolation::executable);
  const PaceSetting setting = setting_for(program, group);
  const Shape next = group.shape == Shape::turns ? Shape::apart : Shape::plain;
  const std::size_t turns_stopped_at = result.turns ? result.turns->turns_stopped_at() : SIZE_MAX;
  std::array<bool, 2> is_blamed{};
  saw_dry_run_ |=
      std::ranges::any_of(result.jobs, [](const JobResult& job) { return job.output.dry_run; });
  for (std::size_t i = 0; i < group.members.size(); ++i) {
    Member& member = *group.members[i];
    Results results = results_of(*member.match, result);
    Fate fate = fate_of(*member.match, result, results, is_blamed);
    if (is_whole_failure) fate = std::max(Fate::failed_on_one_side, std::min(fate, Fate::failed));
    if (fate == Fate::not_reached || (i > turns_stopped_at && !is_whole_failure)) continue;
    if (i == turns_stopped_at) {
      step_down(member, Shape::apart, "needs too much memory, or waits for the other side");
      member.has_own_process = true;
    } else if (sampled_) {
      member.is_pending = false;
      take_samples((*sampled_)[member.match], fate, order, result, i);
    } else if (fate >= Fate::failed_on_one_side && !is_last_resort) {
      step_down(member, fate == Fate::failed ? Shape::plain : next, "failed in company");
      member.has_own_process |= member.shape == Shape::plain;
    } else if (fate != Fate::measured) {
      record(member, result, results);
    } else if (result.turns
                   ? take_turns(member, result.turns->slot(i), order.plans[i], setting, results)
                   : take_plain(member, group, results)) {
      if (member.is_pending) record(member, result, results);
    }
  }
  if (group.shape == Shape::turns) program.may_start_at_once = !is_whole_failure;
}

bool RoundRunner::take_turns(Member& member, const turns::Slot& slot, const TurnPlan& plan,
                             const PaceSetting& setting, Results& results) {
  for (const std::size_t side : {0, 1}) {
    const turns::SideOfSlot& passes = slot.sides.at(side);
    if (passes.place < 0) continue;
    // The library is too old for this plan. Try again with passes that it can make.
    if (passes.is_only_tenfold && !setting.is_only_tenfold && plan.searched_seconds == 0)
      return false;
    if (!has_followed(passes, plan, results.at(side).front())) {
      step_down(member, Shape::plain, "cannot be followed");
      return false;
    }
    if (passes.has_restless_thread) {
      step_down(member, Shape::apart, "has a thread that never rests");
      return false;
    }
  }
  const Pace::Lesson lesson = member.pace.learn(slot, plan, setting);
  member.match->may_need_longer_turns = member.pace.may_need_longer_turns();
  if (lesson == Pace::Lesson::too_short) {
    log_debug("{} gets longer turns", member.match->newest().title());
    member.match->forget_rounds();
    member.is_pending = true;
  }
  if (lesson != Pace::Lesson::none) return false;
  const PassTimes times = times_of_round(slot, plan, member.pace.is_manual());
  for (const std::size_t side : {0, 1}) {
    if (slot.sides.at(side).place >= 0)
      set_round_times(results.at(side).front(), slot.sides.at(side), times.time.at(side),
                      times.cpu_time.at(side));
  }
  return true;
}

/// From Google Benchmark 1.8 on, a flag can fix the iterations. The first plain round then only
/// finds the slower side's number, which both sides use from there on.
bool RoundRunner::take_plain(Member& member, const Group& group, const Results& results) {
  if (member.iterations > 0 || group.members.size() > 1 || member.match->rounds > 0) return true;
  std::int64_t iterations = INT64_MAX;
  for (const std::size_t side : {0, 1}) {
    const auto [target, named] = member.match->sides.at(side);
    const std::vector<Measurement>& own = results.at(side);
    if (own.size() != 1 || own[0].iterations.empty() ||
        !target->harness->takes_iterations(*target, named->raw_name))
      return true;
    iterations = std::min(iterations, own[0].iterations.front() / own[0].threads);
  }
  member.iterations = std::max<std::int64_t>(iterations, 1);
  return false;
}

void RoundRunner::record(Member& member, const PairResult& result, const Results& results) const {
  MatchedBenchmark& match = *member.match;
  member.is_pending = false;
  const RoundMark mark{placement_.has_value(), placement_ ? match.placements : match.rounds};
  for (const std::size_t side : {0, 1}) {
    const auto [target, named] = match.sides.at(side);
    if (named == nullptr || !named->has_ok()) continue;
    const JobResult& job = result.jobs.at(side);
    const std::vector<Measurement>& own = results.at(side);
    // If a shared process failed, this benchmark's result still stands: the failure came later.
    const bool is_whole = job.outcome.succeeded() || job.scope == ProcessScope::shared;
    if (mark.is_placed && (!is_whole || std::ranges::none_of(own, &Measurement::ok))) {
      throw system_error("{} fails when it is relinked: {}", target->title_of(*named),
                         own.empty() || !is_whole ? describe_failure(job.outcome, job.process)
                                                  : own.front().message);
    }
    const bool is_sampled = collect(*named, own, mark) && is_whole;
    if (!is_sampled) blame(job, *named);
    if (!is_sampled || job.outcome.succeeded()) learn_from(job, *target);
  }
  if (!placement_) ++match.rounds;
}

}  // namespace benched
