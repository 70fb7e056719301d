#include "benched/pairing/mover_pairs.h"

#include "benched/analysis/paired.h"
#include "benched/analysis/rechecked.h"
#include "benched/os/interrupt.h"
#include "benched/stats/summary.h"

namespace benched {
namespace {

/// Of pairs on the finer schedule: at first, and for one that those leave in doubt.
constexpr std::size_t first_pairs = 3;
constexpr std::size_t further_pairs = 4;
constexpr double widest_clear_pair = 0.2;
constexpr double seconds_for_a_suspect = 1.2;
/// Both schedules' fewest pairs, in lone ones.
constexpr double pairs_for_a_suspect = 30;

bool looks_moved(const Moved& moved, const std::string& measure) {
  const std::vector<double> moves = moves_in_pairs(moved.recheck, measure);
  return !moves.empty() &&
         (std::abs(stats::median(moves)) >= cleared_move ||
          std::ranges::any_of(moves, [](double one) { return std::abs(one) > widest_clear_pair; }));
}

bool may_be_hidden(const Moved& moved) {
  const std::vector<double> alone = moves_in_pairs(moved.recheck, time_measure);
  return std::abs(moved.wall_move) > hidden_move &&
         (alone.size() < first_pairs ||
          std::copysign(1.0, moved.wall_move) * stats::median(alone) > hidden_move);
}

}  // namespace

MoverPairs::MoverPairs(const fs::path& tree, const std::map<fs::path, fs::path>& kept,
                       const Config& config, Sink& sink)
    : config_(&config),
      sink_(&sink),
      side_{.tree = tree},
      copies_{FreshCopies(side_, config.cache_dir, launcher_, sink),
              FreshCopies(side_, config.cache_dir, launcher_, sink)},
      screener_(min_times_, copies_, nullptr, sink) {
  copies_[0].substitute(kept);
}

bool MoverPairs::can_replace(const Target& target, const std::vector<fs::path>& files) {
  return std::ranges::all_of(
      files, [&](const fs::path& file) { return contains(copies_[0].files_of(target), file); });
}

void MoverPairs::Suspect::start_afresh() {
  sides.fill(mover->blank);
  match = {{{{mover->target, sides.data()}, {mover->target, &sides[1]}}}};
}

void MoverPairs::Suspect::record(std::int64_t intervals) const {
  for (Moved& one : mover->benchmarks) {
    one.recheck.base = times_of(sides[0], one.after->id);
    one.recheck.head = times_of(sides[1], one.after->id);
    one.recheck.intervals = intervals;
  }
}

bool MoverPairs::measure(Suspect& suspect, PairSchedule schedule, std::size_t pairs) {
  for (std::size_t i = 0; i < pairs && suspect.match.is_ok(); ++i) {
    const Stopwatch stopwatch;
    if (!screener_.run_pair(suspect.match, schedule, PairStage::minimum,
                            deadline_ - clock_.seconds()))
      return false;
    if (schedule == PairSchedule::alone && (i > 0 || suspect.pair_seconds == 0))
      suspect.pair_seconds = stopwatch.seconds();
    suspect.record(0);
  }
  return clock_.seconds() < deadline_;
}

bool MoverPairs::screen(Mover& mover, double seconds_left) {
  deadline_ = clock_.seconds() + seconds_left;
  sink_->progress({.current = "pairing " + mover.title(), .is_frequent = true});
  Suspect& suspect = suspects_.emplace_back(Suspect{&mover});
  suspect.start_afresh();
  const auto any = [&](const auto& test) { return std::ranges::any_of(mover.benchmarks, test); };
  bool is_in_time = measure(suspect, PairSchedule::alone, 1);
  const bool shares_core = suspect.match.is_single_threaded;
  const PairSchedule finer = shares_core ? PairSchedule::shared_core : PairSchedule::alone;
  const auto is_moved = [&](const Moved& one) {
    return looks_moved(one, shares_core ? shared_cpu_time_measure : time_measure);
  };
  is_in_time = is_in_time && measure(suspect, finer, shares_core ? first_pairs : first_pairs - 1);
  const bool are_exact =
      !any([](const Moved& one) { return !is_exact(*one.after, one.recheck.head); });
  if (!are_exact && is_in_time && any(is_moved))
    is_in_time = measure(suspect, finer, further_pairs);
  const bool looks_into_waits = shares_core && !any(is_moved) && any(may_be_hidden);
  if (is_in_time && looks_into_waits)
    is_in_time = measure(suspect, PairSchedule::alone, first_pairs - 1);
  if (are_exact || !suspect.match.is_ok() ||
      !(any(is_moved) || (looks_into_waits && any(may_be_hidden))))
    suspects_.pop_back();
  return is_in_time;
}

void MoverPairs::confirm(double seconds_left) {
  const auto size_of = [](const Suspect& suspect) {
    double largest = 0;
    for (const Moved& one : suspect.mover->benchmarks) {
      const char* measure = suspect.match.is_single_threaded && !may_be_hidden(one)
                                ? shared_cpu_time_measure
                                : time_measure;
      const std::vector<double> moves = moves_in_pairs(one.recheck, measure);
      if (!moves.empty()) largest = std::max(largest, std::abs(stats::median(moves)));
    }
    return largest;
  };
  suspects_.sort(
      [&](const Suspect& one, const Suspect& other) { return size_of(one) > size_of(other); });
  double needed = 0;
  suspects_.remove_if([&](const Suspect& one) {
    const bool fits = needed + pairs_for_a_suspect * one.pair_seconds <= seconds_left;
    if (fits) needed += pairs_for_a_suspect * one.pair_seconds;
    return !fits;
  });
  std::vector<MatchedBenchmark> matches;
  for (Suspect& suspect : suspects_) {
    suspect.start_afresh();
    matches.push_back(suspect.match);
  }
  const auto count = static_cast<double>(std::max<std::size_t>(matches.size(), 1));
  PairRunner runner(min_times_, copies_, nullptr, *sink_);
  const std::size_t intervals = measure_pairs(
      runner, matches, {{}, RunReader(*config_)},
      {std::max(seconds_for_a_suspect, 2 * needed / count), seconds_left, false}, *sink_);
  for (const Suspect& suspect : suspects_) {
    if (os::interrupt_signal() == 0 && suspect.match.is_ok())
      suspect.record(static_cast<std::int64_t>(intervals));
  }
}

}  // namespace benched
