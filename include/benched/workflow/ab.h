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

FinishedAb run_ab(const Config& config, const AbRequest& request, bool saves, Sink& sink);

}  // namespace benched
