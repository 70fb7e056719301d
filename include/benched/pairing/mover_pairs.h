#pragma once

#include <list>

#include "benched/pairing/movers.h"
#include "benched/pairing/pair_runner.h"

/// Measures movers in pairs against the kept executables of the earlier run. A few pairs clear most
/// of them, and the time that is left goes to the others.
namespace benched {

class MoverPairs {
 public:
  /// `kept` has the earlier content of each of today's files that differs, within `tree`.
  MoverPairs(const fs::path& tree, const std::map<fs::path, fs::path>& kept, const Config& config,
             Sink& sink);

  /// Whether the earlier files would really be run in place of these of its own.
  bool can_replace(const Target& target, const std::vector<fs::path>& files);
  /// Takes its first pairs. Returns false where it was interrupted or out of time.
  bool screen(Mover& mover, double seconds_left);
  /// Takes more of those that are still open, for as long as there is time.
  void settle(double seconds_left);

 private:
  struct Screened {
    Mover* mover;
    std::array<NamedBenchmarks, 2> sides;
    MatchedBenchmark match;
    /// How much it needs another pair, and which kind.
    double urgency = 0;
    PairSchedule wanted = PairSchedule::alone;

    void judge();
  };

  bool measure(Screened& one, PairSchedule schedule);

  Sink* sink_;
  Side side_;
  os::Launcher launcher_;
  std::array<FreshCopies, 2> copies_;
  double deadline_ = 0;
  Stopwatch clock_;
  MinTimes min_times_ = choose_min_times(std::nullopt, 0, TimeLimits().budget_seconds);
  PairRunner runner_;
  std::list<Screened> screened_;
};

}  // namespace benched
