#pragma once

#include "benched/pairing/relinker.h"
#include "benched/pairing/scheduler.h"

/// Measures over placements the benchmarks whose time has changed as built.
namespace benched {

struct PlacementLimits {
  /// Every benchmark gets at least so many, and not only those that have changed.
  std::size_t for_all = 0;
  /// After this much wall time, only the fewest sets that can decide are begun.
  double usual_seconds = 0;
  /// On the source's clock.
  std::optional<double> max_seconds;
};

/// Adds `placed` samples to each, set by set until its verdicts are settled, or else says in
/// `unplaced` why not. `parts` is what `measure_pairs` returned.
void measure_placements(PairSource& source, Relinker& relinker,
                        std::vector<MatchedBenchmark>& matches, const PairGate& gate,
                        std::size_t parts, const PlacementLimits& limits, Sink& sink);

}  // namespace benched
