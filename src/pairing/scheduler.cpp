#include "benched/pairing/scheduler.h"

#include <algorithm>
#include <numeric>

#include "benched/analysis/paired.h"
#include "benched/base/units.h"
#include "benched/os/interrupt.h"
#include "benched/pairing/allocation.h"

namespace benched {
namespace {

constexpr std::size_t most_long_pairs = 7;
constexpr double long_pair_seconds = 0.3;

/// The share of the budget by which it may stretch when the fewest pairs have left less than that.
constexpr double reserve = 0.15;

/// How many times the budget a gate may take while it is undecided.
constexpr double longest_overtime = 5;

/// One benchmark on one schedule.
struct PairSeries {
  MatchedBenchmark* match;
  PairSchedule schedule;
  PairStage stage = PairStage::adaptive;
  std::size_t pairs = 0;
  double seconds = 0;
  double priority = 0;
  /// Judging takes time in proportion to the pairs, so it is done less often as they grow.
  std::size_t judge_at = 0;
  /// Whether equal counts spare it the fewest pairs that could fail.
  bool is_screened = false;
  double alpha = 0;
};

class Scheduler {
 public:
  Scheduler(PairSource& source, std::vector<MatchedBenchmark>& matches, const PairGate& gate,
            const TimeLimits& limits, Sink& sink)
      : source_(&source), gate_(&gate), sink_(&sink), max_seconds_(limits.max_seconds) {
    for (MatchedBenchmark& match : matches) {
      benchmarks_.push_back({{{&match, PairSchedule::alone},
                              {&match, PairSchedule::shared_core},
                              {&match, PairSchedule::alone, PairStage::sizing}}});
    }
    budget_ = std::min(limits.budget_seconds * static_cast<double>(matches.size()),
                       max_seconds_.value_or(stats::infinity));
  }

  std::size_t run() {
    for (AllSeries& all : benchmarks_) {
      if (!measure(all[0], PairStage::minimum)) return give_up();
      for (const auto& [base, head] : all[0].match->ok_pairs(gate_->reader)) {
        intervals_ += gate_->shards *
                      count_parts(base, head, gate_->policy, all[0].match->is_single_threaded);
      }
    }
    alpha_ = alpha_for(gate_->policy.confidence, intervals_);
    for (AllSeries& all : benchmarks_) judge(all);
    const double planned = budget_;
    if (!measure_minimum()) return give_up();
    budget_ = std::min(
        std::clamp(source_->seconds() + reserve * budget_, budget_, (1 + reserve) * budget_),
        max_seconds_.value_or(stats::infinity));
    // Placements come last, and need their share of a cap.
    if (max_seconds_ && std::ranges::any_of(benchmarks_, [&](const AllSeries& all) {
          return source_->can_place(*all[0].match);
        })) {
      max_seconds_ = std::midpoint(source_->seconds(), *max_seconds_);
      budget_ = std::min(budget_, *max_seconds_);
    }
    spend_budget();
    if (!gate_->policy.thresholds_only) settle_undecided(longest_overtime * planned);
    return intervals_;
  }

 private:
  /// One after the other, on a shared core, and long.
  using AllSeries = std::array<PairSeries, 3>;

  static double cost_of(const PairSeries& series, const AllSeries& all) {
    const PairSeries& known = series.pairs > 0 ? series : all[0];
    return std::max(known.seconds / static_cast<double>(known.pairs),
                    series.stage == PairStage::sizing && series.pairs == 0 ? long_pair_seconds : 0);
  }

  bool measure(PairSeries& series, PairStage stage) {
    const ListedBenchmark& shown = series.match->newest();
    show_progress(shown.target->title_of(*shown.named));
    const double start = source_->seconds();
    const auto seconds_left = max_seconds_ ? std::optional(*max_seconds_ - start) : std::nullopt;
    if (seconds_left && *seconds_left <= 0) return false;
    const bool finished = source_->run_pair(*series.match, series.schedule, stage, seconds_left);
    ++series.pairs;
    series.seconds += source_->seconds() - start;
    return finished;
  }

  /// Returns whether it is undecided.
  bool judge(AllSeries& all) {
    Priority most;
    all[0].alpha = alpha_;
    for (const auto& [base, head] : all[0].match->ok_pairs(gate_->reader)) {
      const Priority one =
          priority_of(base, head, gate_->policy, alpha_, all[0].match->is_single_threaded);
      most.include(one);
      all[0].alpha = alpha_ * static_cast<double>(parts_for_each(base, head));
    }
    const MatchedBenchmark& match = *all[0].match;
    all[0].is_screened = most.is_screened;
    if (is_overtime_ && !most.is_undecided) most = {};
    if ((most.wants_placements || is_overtime_) &&
        most.alone + most.shared_core + most.sizing > 0 &&
        all[0].pairs >= fewest_pairs_to_screen() && source_->can_place(match))
      most = {};
    all[0].priority = most.alone;
    all[1].priority = most.shared_core;
    // A command cannot be asked to run for longer.
    const bool has_short_pairs =
        cost_of(all[0], all) < long_pair_seconds && !all[0].match->newest().target->is_command;
    all[2].priority = has_short_pairs && all[2].pairs < most_long_pairs ? most.sizing : 0;
    for (PairSeries& series : all) series.judge_at = series.pairs + 1 + series.pairs / 16;
    return most.is_undecided;
  }

  /// Round by round, so that a bad moment of the machine falls on many benchmarks a little.
  bool measure_minimum() {
    std::size_t fewest = 1;
    for (std::size_t round = 1; round < stats::fewest_pairs(alpha_); ++round) {
      for (AllSeries& all : benchmarks_) {
        if (!all[0].match->is_ok()) continue;
        if (round >=
            (all[0].is_screened ? fewest_pairs_to_screen() : stats::fewest_pairs(all[0].alpha)))
          continue;
        // Before the interval exists, only all-equal samples settle a benchmark.
        if (all[0].priority == 0 && all[0].pairs >= stats::fewest_equal_pairs(all[0].alpha))
          continue;
        fewest = round + 1;
        if (!measure(all[0], PairStage::minimum)) return false;
        judge(all);
      }
    }
    if (source_->seconds() > 1.2 * budget_) {
      sink_->note(
          fmt::format("over the budget: the gate needs {} pairs of each benchmark, which took {}",
                      fewest, format_duration(source_->seconds())));
    }
    return true;
  }

  /// The next pair goes to the series that has had the least time for its priority.
  void spend_budget() {
    while (true) {
      AllSeries* owner = nullptr;
      PairSeries* next = nullptr;
      double least = stats::infinity;
      const double seconds_left = budget_ - source_->seconds();
      for (AllSeries& all : benchmarks_) {
        for (PairSeries& series : all) {
          const double cost = cost_of(series, all);
          if (series.priority == 0 || cost > seconds_left ||
              (series.seconds + cost) / series.priority >= least)
            continue;
          least = (series.seconds + cost) / series.priority;
          owner = &all;
          next = &series;
        }
      }
      if (next == nullptr || !measure(*next, next->stage)) return;
      if (next->pairs >= next->judge_at || !next->match->is_ok()) judge(*owner);
    }
  }

  void settle_undecided(double seconds) {
    budget_ = std::min(seconds, max_seconds_.value_or(stats::infinity));
    is_overtime_ = true;
    std::size_t undecided = 0;
    for (AllSeries& all : benchmarks_) undecided += judge(all) ? 1 : 0;
    if (undecided == 0 || source_->seconds() >= budget_ || os::interrupt_signal() != 0) return;
    sink_->note(fmt::format("going on for up to {} with {}, which the budget left undecided",
                            format_duration(budget_ - source_->seconds()),
                            count_of(undecided, "benchmark")));
    spend_budget();
  }

  [[nodiscard]] std::size_t give_up() const {
    if (os::interrupt_signal() != 0) return intervals_;
    throw input_error(
        "--max-time {} is too short: the gate could not fail with fewer than {} pairs of "
        "each benchmark; raise it, or select fewer benchmarks",
        format_duration(max_seconds_.value_or(0)),
        stats::fewest_pairs(alpha_for(gate_->policy.confidence, intervals_)));
  }

  /// Pairs are far too many to log, so the steps are twentieths of the budget.
  void show_progress(const std::string& current) {
    constexpr std::size_t steps = 20;
    const double spent = source_->seconds();
    const auto step = std::min(steps - 1, static_cast<std::size_t>(spent / budget_ * steps));
    if (step == shown_step_ && spent < shown_at_ + 30) return;
    shown_step_ = step;
    shown_at_ = spent;
    sink_->progress(
        {step, steps, current, spent < budget_ ? std::optional(budget_ - spent) : std::nullopt});
  }

  PairSource* source_;
  const PairGate* gate_;
  Sink* sink_;
  std::optional<double> max_seconds_;
  std::vector<AllSeries> benchmarks_;
  double budget_ = 0;
  bool is_overtime_ = false;
  std::size_t intervals_ = 0;
  double alpha_ = 0;
  std::optional<std::size_t> shown_step_;
  double shown_at_ = 0;
};

}  // namespace

std::size_t measure_pairs(PairSource& source, std::vector<MatchedBenchmark>& matches,
                          const PairGate& gate, const TimeLimits& limits, Sink& sink) {
  return matches.empty() ? 0 : Scheduler(source, matches, gate, limits, sink).run();
}

}  // namespace benched
