#include "benched/pairing/mover_pairs.h"

#include "benched/analysis/rechecked.h"

namespace benched {
namespace {

constexpr std::size_t most_pairs = 40;
/// A range that reaches further than this clears nothing.
constexpr double widest_clear_move = 0.2;

/// 0 once it is settled. Otherwise the larger the move may be, the more pairs it gets.
double urgency_of(const RecheckedMove& move) {
  const double size = std::abs(move.shift.estimate);
  const double reach = std::max(-move.shift.low, move.shift.high);
  const double width = move.shift.high - move.shift.low;
  const bool is_cleared = size < cleared_move && reach < widest_clear_move;
  const bool is_known =
      width < (move.evidence == Evidence::few_pairs ? 1e-9 : std::max(size / 2, least_move()));
  if (is_cleared || is_known || move.pairs >= most_pairs) return 0;
  return std::min(reach, widest_clear_move) / static_cast<double>(move.pairs * move.pairs);
}

/// Whether the run saw something that the shared core does not, and lone pairs have yet to look.
bool may_be_hidden(const Moved& moved, const RecheckedMove& shared) {
  return std::abs(moved.wall_move - shared.shift.estimate) > hidden_move &&
         moves_in_pairs(moved.recheck, time_measure).size() < fewest_repeats;
}

}  // namespace

MoverPairs::MoverPairs(const fs::path& tree, const std::map<fs::path, fs::path>& kept,
                       const Config& config, Sink& sink)
    : sink_(&sink),
      side_{.tree = tree},
      copies_{FreshCopies(side_, config.cache_dir, launcher_, sink),
              FreshCopies(side_, config.cache_dir, launcher_, sink)},
      runner_(min_times_, copies_, nullptr, sink) {
  copies_[0].substitute(kept);
}

bool MoverPairs::can_replace(const Target& target, const std::vector<fs::path>& files) {
  return std::ranges::all_of(
      files, [&](const fs::path& file) { return contains(copies_[0].files_of(target), file); });
}

void MoverPairs::Screened::judge() {
  urgency = 0;
  const auto want = [&](double need, PairSchedule schedule) {
    if (need > urgency) std::tie(urgency, wanted) = std::pair(need, schedule);
  };
  for (const Moved& one : mover->benchmarks) {
    // Where a benchmark waits, its CPU time may be too short ever to settle.
    for (const std::string& clock :
         match.is_single_threaded ? clocks_of(*one.after) : Strings{time_measure}) {
      const auto move = move_in_pairs(one.recheck, clock, Policy().confidence);
      if (!move || !match.is_ok()) continue;
      want(urgency_of(*move), move->schedule);
      if (may_be_hidden(one, *move)) want(stats::infinity, PairSchedule::alone);
    }
  }
}

bool MoverPairs::measure(Screened& one, PairSchedule schedule) {
  sink_->progress({.current = "pairing " + one.mover->title(), .is_frequent = true});
  const double seconds_left = deadline_ - clock_.seconds();
  if (seconds_left <= 0 || !runner_.run_pair(one.match, schedule, PairStage::minimum, seconds_left))
    return false;
  for (Moved& moved : one.mover->benchmarks) {
    moved.recheck.base = times_of(one.sides[0], moved.after->id);
    moved.recheck.head = times_of(one.sides[1], moved.after->id);
  }
  return true;
}

bool MoverPairs::screen(Mover& mover, double seconds_left) {
  deadline_ = clock_.seconds() + seconds_left;
  Screened& one = screened_.emplace_back(Screened{&mover, {mover.blank, mover.blank}});
  one.match = {{{{mover.target, one.sides.data()}, {mover.target, &one.sides[1]}}}};
  // The first pair shows whether it may share a core.
  if (!measure(one, PairSchedule::alone)) return false;
  const bool shares_core = one.match.is_single_threaded;
  for (std::size_t pairs = shares_core ? 0 : 1; pairs < fewest_repeats && one.match.is_ok();
       ++pairs) {
    if (!measure(one, shares_core ? PairSchedule::shared_core : PairSchedule::alone)) return false;
  }
  return true;
}

void MoverPairs::settle(double seconds_left) {
  deadline_ = clock_.seconds() + seconds_left;
  // The first pairs count too, so all that had any share the allowance for false alarms.
  std::int64_t intervals = 0;
  for (const Screened& one : screened_)
    intervals += std::ssize(one.mover->benchmarks) * (one.match.is_single_threaded ? 2 : 1);
  for (Screened& one : screened_) {
    for (Moved& moved : one.mover->benchmarks) moved.recheck.intervals = intervals;
    one.judge();
  }
  while (!screened_.empty()) {
    Screened& next = *std::ranges::max_element(screened_, {}, &Screened::urgency);
    if (next.urgency == 0 || !measure(next, next.wanted)) return;
    next.judge();
  }
}

}  // namespace benched
