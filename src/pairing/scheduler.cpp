#include "benched/pairing/scheduler.h"

#include <algorithm>

#include "benched/pairing/allocation.h"
#include "benched/analysis/paired.h"
#include "benched/base/units.h"
#include "benched/os/interrupt.h"

namespace benched {
namespace {

constexpr std::size_t most_long_pairs = 7;
constexpr double long_pair_seconds = 0.3;

/// The share of the budget by which it may stretch when the fewest pairs have left less than that.
constexpr double reserve = 0.15;

/// One benchmark on one schedule.
struct Arm {
  MatchedBenchmark* match;
  PairSchedule schedule;
  PairStage stage = PairStage::adaptive;
  std::size_t pairs = 0;
  double seconds = 0;
  double interest = 0;
  /// Judging takes time in proportion to the pairs, so it is done less often as they grow.
  std::size_t judge_at = 0;
};

class Scheduler {
 public:
  Scheduler(PairRunner& runner, std::vector<MatchedBenchmark>& matches, const Policy& policy,
            const TimeLimits& limits, std::size_t shards, Sink& sink)
      : runner_(&runner),
        policy_(&policy),
        sink_(&sink),
        max_seconds_(limits.max_seconds),
        shards_(shards) {
    for (MatchedBenchmark& match : matches) {
      benchmarks_.push_back({{{&match, PairSchedule::alone},
                              {&match, PairSchedule::shared_core},
                              {&match, PairSchedule::alone, PairStage::sizing}}});
    }
    budget_ = std::min(limits.budget_seconds * static_cast<double>(matches.size()),
                       max_seconds_.value_or(stats::infinity));
  }

  std::size_t run() {
    for (Arms& arms : benchmarks_) {
      if (!measure(arms[0], PairStage::minimum)) return give_up();
      for (const auto& [base, head] : arms[0].match->ok_pairs()) {
        intervals_ +=
            shards_ * count_intervals(*head, *policy_, arms[0].match->is_single_threaded);
      }
    }
    alpha_ = alpha_for(policy_->confidence, intervals_);
    for (Arms& arms : benchmarks_) judge(arms);
    if (!measure_minimum()) return give_up();
    budget_ =
        std::min(std::clamp(clock_.seconds() + reserve * budget_, budget_, (1 + reserve) * budget_),
                 max_seconds_.value_or(stats::infinity));
    spend_budget();
    return intervals_;
  }

 private:
  /// Alone, on a shared core, and long.
  using Arms = std::array<Arm, 3>;

  static double cost_of(const Arm& arm, const Arms& arms) {
    const Arm& known = arm.pairs > 0 ? arm : arms[0];
    return std::max(known.seconds / static_cast<double>(known.pairs),
                    arm.stage == PairStage::sizing && arm.pairs == 0 ? long_pair_seconds : 0);
  }

  bool measure(Arm& arm, PairStage stage) {
    const auto& [base, head] = arm.match->sides;
    const BenchmarkSide& shown = head.named != nullptr ? head : base;
    show_progress(shown.target->title_of(*shown.named));
    const Stopwatch pair;
    const auto seconds_left =
        max_seconds_ ? std::optional(*max_seconds_ - clock_.seconds()) : std::nullopt;
    if (seconds_left && *seconds_left <= 0) return false;
    const bool finished = runner_->run_pair(*arm.match, arm.schedule, stage, seconds_left);
    ++arm.pairs;
    arm.seconds += pair.seconds();
    return finished;
  }

  void judge(Arms& arms) {
    Priority most;
    for (const auto& [base, head] : arms[0].match->ok_pairs()) {
      const Priority one =
          priority_of(*base, *head, *policy_, alpha_, arms[0].match->is_single_threaded);
      most.include(one);
    }
    arms[0].interest = most.alone;
    arms[1].interest = most.shared_core;
    // A command cannot be asked to run for longer.
    const bool has_short_pairs =
        cost_of(arms[0], arms) < long_pair_seconds && !arms[0].match->is_command();
    arms[2].interest = has_short_pairs && arms[2].pairs < most_long_pairs ? most.sizing : 0;
    for (Arm& arm : arms) arm.judge_at = arm.pairs + 1 + arm.pairs / 16;
  }

  /// Round by round, so that a bad moment of the machine falls on many benchmarks a little.
  bool measure_minimum() {
    const std::size_t fewest = stats::fewest_pairs(alpha_);
    for (std::size_t round = 1; round < fewest; ++round) {
      for (Arms& arms : benchmarks_) {
        if (arms[0].match->ok_pairs().empty()) continue;
        // Before the interval exists, only all-equal samples settle a benchmark.
        if (arms[0].interest == 0 && arms[0].pairs >= stats::fewest_equal_pairs(alpha_)) continue;
        if (!measure(arms[0], PairStage::minimum)) return false;
        judge(arms);
      }
    }
    if (clock_.seconds() > 1.2 * budget_) {
      sink_->note(
          fmt::format("over the budget: the gate needs {} pairs of each benchmark, which took {}",
                      fewest, format_duration(clock_.seconds())));
    }
    return true;
  }

  /// The next pair goes to the arm that has had the least time for the interest in it.
  void spend_budget() {
    while (true) {
      Arms* owner = nullptr;
      Arm* next = nullptr;
      double least = stats::infinity;
      const double seconds_left = budget_ - clock_.seconds();
      for (Arms& arms : benchmarks_) {
        for (Arm& arm : arms) {
          const double cost = cost_of(arm, arms);
          if (arm.interest == 0 || cost > seconds_left ||
              (arm.seconds + cost) / arm.interest >= least)
            continue;
          least = (arm.seconds + cost) / arm.interest;
          owner = &arms;
          next = &arm;
        }
      }
      if (next == nullptr || !measure(*next, next->stage)) return;
      if (next->pairs >= next->judge_at || next->match->ok_pairs().empty()) judge(*owner);
    }
  }

  [[nodiscard]] std::size_t give_up() const {
    if (os::interrupt_signal() != 0) return intervals_;
    throw input_error(
        "--max-time {} is too short: the gate could not fail with fewer than {} pairs of "
        "each benchmark; raise it, or select fewer benchmarks",
        format_duration(max_seconds_.value_or(0)),
        stats::fewest_pairs(alpha_for(policy_->confidence, intervals_)));
  }

  /// Pairs are far too many to log, so the steps are twentieths of the budget.
  void show_progress(const std::string& current) {
    constexpr std::size_t steps = 20;
    const double spent = clock_.seconds();
    const auto step = std::min(steps - 1, static_cast<std::size_t>(spent / budget_ * steps));
    if (step == shown_step_ && spent < shown_at_ + 30) return;
    shown_step_ = step;
    shown_at_ = spent;
    sink_->progress(
        {step, steps, current, spent < budget_ ? std::optional(budget_ - spent) : std::nullopt});
  }

  PairRunner* runner_;
  const Policy* policy_;
  Sink* sink_;
  std::optional<double> max_seconds_;
  std::size_t shards_;
  std::vector<Arms> benchmarks_;
  Stopwatch clock_;
  double budget_ = 0;
  std::size_t intervals_ = 0;
  double alpha_ = 0;
  std::optional<std::size_t> shown_step_;
  double shown_at_ = 0;
};

}  // namespace

std::size_t measure_pairs(PairRunner& runner, std::vector<MatchedBenchmark>& matches, const Policy& policy,
                          const TimeLimits& limits, std::size_t shards, Sink& sink) {
  return matches.empty() ? 0 : Scheduler(runner, matches, policy, limits, shards, sink).run();
}

}  // namespace benched
