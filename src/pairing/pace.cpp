// Short turns cancel the most noise, since the machine hardly changes between two of them. But a
// short turn can measure something other than a long run does: cold caches, or work that comes only
// now and then.
//
// So the first rounds of a benchmark also have one pass that is at least ten times as long. If that
// pass keeps giving another result than the turns, its length becomes that of the turns, and is
// tested in the same way. This assumes that an effect of short turns shows in every round and in
// one direction, as noise does not. One round that agrees therefore ends the test.
#include "benched/pairing/pace.h"

#include <algorithm>
#include <cmath>

#include "benched/formats/benchmark_name.h"
#include "benched/stats/shift.h"

namespace benched {
namespace {

constexpr double shortest_turn_seconds = 0.0001;
/// Threads take a while to spread over the CPUs, and contend only once they have. So a threaded
/// benchmark's turns and rounds are this many times as long.
constexpr double threaded_factor = 10;
/// A turn lasts at least this share of its set-up. A process's turns together should last this
/// share of the time that it takes to start.
constexpr double share_of_overhead = 0.25;

/// A round has this many turns, or fewer if they would take longer than `usual_round_seconds`.
constexpr double usual_turns = 5;
constexpr double usual_round_seconds = 0.005;
/// The other passes are the first call, a warm-up, the longer pass and the last.
constexpr auto most_turns = static_cast<double>(turns::most_passes - 4);

/// The longer pass. It need not outlast Google Benchmark's own default.
constexpr double long_factor = 10;
constexpr double shortest_long_seconds = 0.005;
constexpr double longest_long_seconds = 0.5;
/// The longer pass disagrees with the turns if the sides' ratio, or one side's time, differs by
/// more than this. The turns are too short after one set of such rounds if the gaps are within a
/// factor of two of each other, and otherwise after two sets.
constexpr double ratio_tolerance = 0.02;
constexpr double time_tolerance = 0.3;

std::optional<double> number_after(const Strings& words, std::string_view start) {
  for (const std::string& word : words) {
    if (word.starts_with(start)) return parse_number(word.substr(start.size())).value_or(0);
  }
  return std::nullopt;
}

}  // namespace

Pace::Pace(const ListedBenchmark& benchmark) {
  const LibraryFlags& flags = benchmark.target->flags;
  const Strings modifiers = parse_benchmark_name(benchmark.named->raw_name, std::nullopt).modifiers;
  const auto warm_up = number_after(modifiers, "min_warmup_time:");
  const auto flag_warm_up = number_after(flags.others, "--benchmark_min_warmup_time=");
  is_manual_ = contains(modifiers, "manual_time");
  is_fixed_ = number_after(modifiers, "iterations:") || flags.min_time.value_or("").ends_with('x');
  warm_up_seconds_ = warm_up.value_or(flag_warm_up.value_or(0));
  has_own_ending_ = warm_up || flag_warm_up || flags.repetitions ||
                    number_after(modifiers, "min_time:") || number_after(modifiers, "repeats:");
}

double Pace::scale() const { return has_helpers_ ? threaded_factor : 1; }

double Pace::turn_seconds() const { return static_cast<double>(iterations_) * iteration_seconds_; }

std::int64_t Pace::long_iterations() const {
  const double seconds = std::max(shortest_long_seconds, long_factor * turn_seconds());
  return gap_history_ == GapHistory{} || seconds > longest_long_seconds
             ? 0
             : turns::reachable_iterations(seconds / iteration_seconds_);
}

TurnPlan Pace::plan(const PaceSetting& setting) {
  TurnPlan plan;
  // New threads and processes would inherit the one CPU of their parent.
  if (iterations_ > 0 && !starts_helpers_)
    plan.cpu_affinity = has_helpers_ ? turns::CpuAffinity::cpu_each : turns::CpuAffinity::one_cpu;
  if (is_fixed_) return plan;
  plan.iterations = {1};
  plan.first_turn = 1;
  if (iterations_ == 0) {
    plan.searched_seconds = shortest_turn_seconds;
    return plan;
  }
  // Beside a slow start, longer turns cost little, and come nearer to the steady state.
  const double spare_seconds =
      std::max(share_of_overhead * setting.startup_seconds / 2, setting.least_round_seconds);
  iterations_ = std::max(
      iterations_, turns::reachable_iterations(spare_seconds / most_turns / iteration_seconds_));
  if (setting.is_only_tenfold) {
    while (turns::reachable_iterations(static_cast<double>(iterations_) /
                                       static_cast<double>(plan.iterations.back())) > 1)
      plan.iterations.push_back(10 * plan.iterations.back());
    plan.first_turn = std::max<std::size_t>(plan.iterations.size() - 1, 1);
    if (long_iterations() > 0 && plan.iterations.size() > 1) {
      plan.turns = 1;
      plan.iterations.push_back(10 * plan.iterations.back());
    }
    plan.times_last_pass = true;
    return plan;
  }
  if (warm_up_seconds_ > 0)
    plan.iterations.push_back(turns::reachable_iterations(warm_up_seconds_ / iteration_seconds_));
  const double pass_seconds = turn_seconds() + setup_seconds_;
  const double affordable =
      std::max(std::min(usual_turns, scale() * usual_round_seconds / pass_seconds),
               spare_seconds / pass_seconds);
  plan.first_turn = plan.iterations.size();
  // An odd number, so that one turn is the median.
  plan.turns = (static_cast<std::size_t>(std::clamp(affordable, 1.0, most_turns)) - 1) | 1U;
  plan.iterations.insert(plan.iterations.end(), plan.turns, iterations_);
  if (long_iterations() > 0) plan.iterations.push_back(long_iterations());
  // An extra pass, whose time is replaced by `closing_seconds`, shows which counters are rates. A
  // benchmark that can afford only one turn goes without it, if it can.
  plan.times_last_pass = plan.turns == 1 && !has_own_ending_;
  if (!plan.times_last_pass) plan.iterations.push_back(iterations_);
  return plan;
}

void Pace::finish_search(const turns::Slot& slot, const PaceSetting& setting) {
  std::size_t last = turns::most_passes - 1;
  for (const turns::SideOfSlot& side : slot.sides) {
    if (side.place < 0) continue;
    // The library may have gone on with shorter passes.
    const auto* longest = std::ranges::max_element(side.passes.begin() + 1, side.passes.end(), {},
                                                   [](auto& one) { return one.totals.iterations; });
    last = std::min<std::size_t>(last, longest - side.passes.begin());
    setup_seconds_ = std::max(setup_seconds_, longest->setup_seconds);
  }
  // The last pass reports `closing_seconds` in place of its manual time. So take that time, which
  // may be far above the real cost, from the pass before.
  iteration_seconds_ = std::max(times_of_pass(slot, last, is_manual_).cost, 1e-10);
  if (last > 1 && is_manual_)
    iteration_seconds_ =
        std::max(iteration_seconds_, std::ranges::max(times_of_pass(slot, last - 1, true).time));
  const double seconds = std::max({scale() * shortest_turn_seconds,
                                   share_of_overhead * setup_seconds_, setting.least_turn_seconds});
  iterations_ = turns::reachable_iterations(seconds / iteration_seconds_);
  // The first iteration of a pass finds the caches as the other side left them.
  if (iteration_seconds_ < shortest_turn_seconds * 3)
    iterations_ = std::max<std::int64_t>(iterations_, 10);
}

bool Pace::may_need_longer_turns() const {
  return std::ranges::any_of(gap_history_, [](const auto& gaps) { return gaps && !gaps->empty(); });
}

bool Pace::is_too_short(const PassTimes& turn, const PassTimes& longer) {
  const std::array gains{std::log(longer.time[0] / turn.time[0]),
                         std::log(longer.time[1] / turn.time[1])};
  const auto size_of = [](double gap) { return std::abs(gap); };
  const std::array gaps{gains[1] - gains[0], std::ranges::max(gains, {}, size_of)};
  const std::array tolerances{ratio_tolerance, time_tolerance};
  bool is_convinced = false;
  for (std::size_t i = 0; i < gap_history_.size(); ++i) {
    std::optional<std::vector<double>>& earlier_gaps = gap_history_.at(i);
    if (!earlier_gaps) continue;
    const double gap = earlier_gaps->emplace_back(gaps.at(i));
    if (!(std::abs(gap) > tolerances.at(i)) || gap * earlier_gaps->front() < 0) {
      earlier_gaps.reset();
      continue;
    }
    const auto [least, most] = std::ranges::minmax(*earlier_gaps, {}, size_of);
    is_convinced |= earlier_gaps->size() >= (most / least < 2 ? 1 : 2) * stats::set_size;
  }
  return is_convinced;
}

Pace::Lesson Pace::learn(const turns::Slot& slot, const TurnPlan& plan,
                         const PaceSetting& setting) {
  for (const turns::SideOfSlot& side : slot.sides) {
    has_helpers_ |= side.has_helpers;
    starts_helpers_ |= side.starts_helpers;
  }
  if (is_fixed_) {
    iterations_ = 1;
    return Lesson::none;
  }
  if (iterations_ == 0) {
    finish_search(slot, setting);
    return Lesson::searched;
  }
  const bool has_both = slot.sides[0].place >= 0 && slot.sides[1].place >= 0;
  const std::size_t next = plan.first_turn + plan.turns;
  if (!has_both || long_iterations() == 0 || next >= plan.iterations.size()) {
    settle();
    return Lesson::none;
  }
  const PassTimes longer = times_of_pass(slot, next, is_manual_);
  if (!is_too_short(times_of_round(slot, plan, is_manual_), longer)) return Lesson::none;
  iterations_ = plan.iterations[next];
  iteration_seconds_ = longer.cost;
  // Some benchmarks get faster for as long as a pass lasts, so their time would never settle. From
  // here on, only the ratio is tested.
  gap_history_ = {std::vector<double>(), std::nullopt};
  return Lesson::too_short;
}

}  // namespace benched
