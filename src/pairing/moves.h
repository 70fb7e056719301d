#pragma once

#include "benched/model/run.h"
#include "benched/pairing/matching.h"

/// The benchmarks of a finished run that seem to have moved since an earlier one. A *move* is the
/// logarithm of the later time over the earlier.
namespace benched {

/// One benchmark in both runs.
struct MovedBenchmark {
  const Measurement* before = nullptr;
  Measurement* after = nullptr;
  /// The move of its wall time, and the larger of the moves of its wall and CPU times.
  double wall_move = 0;
  double move = 0;
  Recheck recheck;
};

/// The benchmarks of one name, since a process runs them all.
struct MovedName {
  MatchedBenchmark* match = nullptr;
  std::vector<MovedBenchmark> benchmarks;

  [[nodiscard]] double largest_move() const;
  [[nodiscard]] const Target* target() const { return match->newest().target; }
};

/// The time measures worth comparing. With manual timing, CPU time is not one of them.
Strings clocks_of(const Measurement& measurement);

/// The times and rates of `id` among what was measured. None where it failed.
Measures times_of(const NamedBenchmarks& named, const std::string& id);

/// The benchmarks that both runs timed, the largest move first. `shown` is `head` after the same
/// aliases as `base`, so that their ids match.
std::vector<MovedName> find_moves(const Run& base, Run& head, const Run& shown,
                                  std::vector<MatchedBenchmark>& matches);

}  // namespace benched
