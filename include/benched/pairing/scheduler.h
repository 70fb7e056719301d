#pragma once

#include "benched/analysis/policy.h"
#include "benched/base/sink.h"
#include "benched/pairing/matching.h"

/// Decides which benchmark gets the next pair, and when to stop. It asks the gate's own rule, on
/// the gate's own names, where the answer is still open.
namespace benched {

/// Where pairs come from: real processes, or a simulated machine.
class PairSource {
 public:
  PairSource() = default;
  PairSource(const PairSource&) = delete;
  PairSource& operator=(const PairSource&) = delete;
  virtual ~PairSource() = default;

  /// Adds a sample to each side. Returns false, adding nothing, when it was interrupted or took
  /// longer than `seconds_left`.
  virtual bool run_pair(MatchedBenchmark& match, PairSchedule schedule, PairStage stage,
                        std::optional<double> seconds_left) = 0;
  /// Whether its sides can be linked anew. More pairs as built are then no way to settle a change.
  virtual bool can_place(const MatchedBenchmark& /*match*/) { return false; }
  /// Since it was made.
  [[nodiscard]] virtual double seconds() const = 0;
};

struct TimeLimits {
  /// Wall time for each benchmark, pooled across the suite.
  double budget_seconds = 2;
  std::optional<double> max_seconds;
};

/// How the pairs will be judged.
struct PairGate {
  Policy policy;
  RunReader reader;
  /// Each of them has an equal part of the false-alarm allowance.
  std::size_t shards = 1;
};

/// Gives every benchmark the fewest sequential pairs with which it could fail, then spends the rest
/// of the budget where the answer is open, and more on what would leave the gate undecided. Throws
/// when the cap leaves no room for the fewest pairs.
/// Returns into how many parts the false-alarm allowance was split, in all shards.
std::size_t measure_pairs(PairSource& source, std::vector<MatchedBenchmark>& matches,
                          const PairGate& gate, const TimeLimits& limits, Sink& sink);

}  // namespace benched
