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

  /// Gives each benchmark a sample on each side, or marks it as failed. With `placement`, the sides
  /// are relinked first, and a failure is thrown instead. Returns false when interrupted or out of
  /// time.
  virtual bool run_round(const Matches& matches, std::optional<std::size_t> placement) = 0;
  /// Why the sides cannot be relinked, or an empty text if they can. Nothing if no placements are
  /// needed, as when both sides run the same files.
  virtual std::optional<std::string> obstacle_to_placing(const MatchedBenchmark& match) = 0;
  /// Gives the benchmark processes of its own from now on, if that is affordable. Returns true if
  /// it had shared them until now.
  virtual bool give_own_process(MatchedBenchmark& match) = 0;
  /// The time since this source was made.
  [[nodiscard]] virtual double seconds() const = 0;
};

struct RoundRequest {
  /// How the rounds will be judged.
  Policy policy;
  RunReader reader;
  /// Each shard has an equal part of the risk of a false alarm.
  std::size_t shards = 1;
  /// For all benchmarks together. Only the fewest rounds that can decide go beyond it.
  double budget_seconds = 0;
  /// How many placements every benchmark gets; 0 turns them off. If unset, only changed benchmarks
  /// are relinked, as often as they need.
  std::optional<std::size_t> placements;
};

struct RoundsTaken {
  /// How many benchmarks share the risk of a false alarm: those measured here, times the number of
  /// shards.
  std::size_t benchmarks = 0;
  /// The fewest rounds with which a benchmark can fail the gate, and whether every benchmark got
  /// the rounds that it needs at least.
  std::size_t fewest = 0;
  bool are_enough = true;
};

RoundsTaken measure_in_rounds(RoundSource& source, const Matches& matches,
                              const RoundRequest& request, Sink& sink);

}  // namespace benched
