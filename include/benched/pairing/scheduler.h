#pragma once

#include "benched/analysis/policy.h"
#include "benched/base/sink.h"
#include "benched/pairing/matching.h"

/// Gives the next rounds to the benchmarks whose answer is open, until none is or the time is up.
/// It asks the gate's own rule, on the gate's own names.
namespace benched {

/// Where rounds come from: real processes, or a simulated machine.
class RoundSource {
 public:
  RoundSource() = default;
  RoundSource(const RoundSource&) = delete;
  RoundSource& operator=(const RoundSource&) = delete;
  virtual ~RoundSource() = default;

  /// Gives each a sample on each side, or a failure. With `placement`, the sides are linked anew,
  /// and a failure is thrown. Returns false when it was interrupted or out of time.
  virtual bool run_round(const Matches& matches, std::optional<std::size_t> placement) = 0;
  /// Nothing where both sides run the same files, which then need no placements. Else why they
  /// cannot be linked anew, or an empty text.
  virtual std::optional<std::string> obstacle_to_placing(const MatchedBenchmark& match) = 0;
  /// Keeps other benchmarks out of its processes from now on, where that is affordable. Returns
  /// whether that is a change.
  virtual bool single_out(MatchedBenchmark& match) = 0;
  /// Since it was made.
  [[nodiscard]] virtual double seconds() const = 0;
};

struct RoundRequest {
  /// How the rounds will be judged.
  Policy policy;
  RunReader reader;
  /// Each of them has an equal part of the allowance for false alarms.
  std::size_t shards = 1;
  /// For all benchmarks together. Only the fewest rounds that can decide go beyond it.
  double budget_seconds = 0;
  /// For every benchmark, or 0 for none. Without a number, changes get as many as they need.
  std::optional<std::size_t> placements;
};

struct RoundsTaken {
  /// How many benchmarks shared the allowance, times the number of shards.
  std::size_t benchmarks = 0;
  /// The fewest rounds with which each can fail, and whether all got them.
  std::size_t fewest = 0;
  bool are_enough = true;
};

RoundsTaken measure_in_rounds(RoundSource& source, const Matches& matches,
                              const RoundRequest& request, Sink& sink);

}  // namespace benched
