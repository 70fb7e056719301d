#pragma once

#include "benched/measure/target.h"
#include "benched/query/run_reader.h"

/// Matches the benchmarks of two sides by the names that the gate knows them by.
namespace benched {

/// One name on both sides. A side that lacks it has null pointers.
struct MatchedBenchmark {
  /// Base, then head.
  std::array<ListedBenchmark, 2> sides;
  std::int64_t next_index = 0;
  bool has_run = false;
  /// Whether it keeps to one CPU without waiting, which its first pair shows. Only then may it be
  /// pinned, or share a core.
  bool is_single_threaded = false;
  /// For each second of a minimum time. 0 where the library must search for the number itself.
  double iterations_a_second = 0;

  /// Head's, or else base's.
  [[nodiscard]] const ListedBenchmark& newest() const {
    return sides.at(sides[1].named != nullptr ? 1 : 0);
  }
  /// Those of the sides that have it.
  [[nodiscard]] std::vector<ListedBenchmark> versions() const;
  /// Whether both sides have it, and it has succeeded on both so far.
  [[nodiscard]] bool is_ok() const;
  /// Base's and head's measurements so far, as the gate will read and match them.
  [[nodiscard]] std::vector<std::array<Measurement, 2>> ok_pairs(const RunReader& reader) const;
};

/// Throws when aliases give two benchmarks of one side the same name.
std::vector<MatchedBenchmark> match_benchmarks(std::vector<Target>& base, std::vector<Target>& head,
                                               const RunReader& reader);

}  // namespace benched
