#pragma once

#include <optional>
#include <vector>

#include "benched/analysis/policy.h"
#include "benched/pairing/pair_runner.h"

namespace benched {

struct TimeLimits {
  /// Wall time for each benchmark, pooled across the suite.
  double budget_seconds = 2;
  std::optional<double> max_seconds;
};

/// Gives every benchmark the fewest sequential pairs with which it could fail, then spends the rest of
/// the budget where the answer is open. Throws when the cap leaves no room for the former. Returns
/// how many intervals the false-alarm allowance was split between.
/// It counts as many again for each of the other `shards`.
std::size_t measure_pairs(PairRunner& runner, std::vector<MatchedBenchmark>& matches, const Policy& policy,
                          const TimeLimits& limits, std::size_t shards, Sink& sink);

}  // namespace benched
