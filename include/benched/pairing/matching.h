#pragma once

#include <array>
#include <vector>

#include "benched/measure/target.h"
#include "benched/query/aliases.h"

namespace benched {

/// The benchmarks of one name on one side.
struct BenchmarkSide {
  Target* target = nullptr;
  NamedBenchmarks* named = nullptr;
};

/// One name on both sides. A side that lacks it has null pointers.
struct MatchedBenchmark {
  /// Base, then head.
  std::array<BenchmarkSide, 2> sides;
  std::int64_t next_index = 0;
  /// Whether it keeps to one CPU without waiting, which its first pair shows. Only then may it be
  /// pinned, or share a core.
  bool is_single_threaded = false;

  [[nodiscard]] bool has_both() const {
    return sides[0].named != nullptr && sides[1].named != nullptr;
  }
  [[nodiscard]] bool is_command() const {
    return std::ranges::any_of(sides, [](const BenchmarkSide& side) {
      return side.target != nullptr && side.target->is_command;
    });
  }
  /// The selected benchmarks that are successful on both sides so far: base's and head's.
  [[nodiscard]] std::vector<std::array<const Measurement*, 2>> ok_pairs() const;
};

/// Matches the two sides' benchmarks by their aliased executable and name, and makes their paths
/// equally long.
std::vector<MatchedBenchmark> match_benchmarks(std::vector<Target>& base, std::vector<Target>& head,
                              const Aliases& aliases);

}  // namespace benched
