#pragma once

#include "benched/measure/target.h"
#include "benched/query/run_reader.h"

/// Matches the benchmarks of two sides by the names that the gate knows them by.
namespace benched {

/// One name on both sides. A side that lacks it has null pointers.
struct MatchedBenchmark {
  /// Base, then head.
  std::array<ListedBenchmark, 2> sides;
  /// How many rounds it has had as built, and how many placements.
  std::size_t rounds = 0;
  std::size_t placements = 0;
  /// What those rounds took, with its share of the time to start the processes.
  double seconds = 0;
  /// Whether its turns may yet prove too short, which would discard its rounds so far.
  bool may_need_longer_turns = false;

  /// Head's version, or base's if head lacks the benchmark.
  [[nodiscard]] const ListedBenchmark& newest() const {
    return sides.at(sides[1].named != nullptr ? 1 : 0);
  }
  /// The versions that exist: base's, head's or both.
  [[nodiscard]] std::vector<ListedBenchmark> versions() const;
  /// Whether both sides have it, and it has succeeded on both so far.
  [[nodiscard]] bool is_ok() const;
  [[nodiscard]] bool has_ok_side() const;
  /// Base's and head's measurements so far, as the gate will read and match them.
  [[nodiscard]] std::vector<std::array<Measurement, 2>> ok_pairs(const RunReader& reader) const;

  /// These drop the samples of both sides, as built or over placements. Counts stay.
  void forget_rounds();
  void forget_placements();
};

using Matches = std::vector<MatchedBenchmark*>;

/// Throws when aliases give two benchmarks of one side the same name.
std::vector<MatchedBenchmark> match_benchmarks(std::vector<Target>& base, std::vector<Target>& head,
                                               const RunReader& reader);

}  // namespace benched
