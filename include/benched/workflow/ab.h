#pragma once

#include <vector>

#include "benched/pairing/measure_sides.h"

/// The steps of `benched ab`.
namespace benched {

struct FinishedAb {
  Comparison comparison;
  /// Of saving the runs and of plugins. They do not cost the verdicts.
  std::vector<Error> failures;
  /// The words that name the same sides to `explain`.
  Strings sides;
};

/// For `--uncounted`: it fills in the sides and the benchmarks from the history. Returns false
/// where there is nothing to measure.
bool aim_at_uncounted(const Config& config, AbRequest& request, Sink& sink);

FinishedAb run_ab(const Config& config, const AbRequest& request, bool saves, Sink& sink);

}  // namespace benched
