#pragma once

#include <span>

#include "benched/measure/callgrind.h"

/// Runs benchmarks under Callgrind, many in a process and several processes at once.
namespace benched {

struct TallyOrder {
  ListedBenchmark benchmark;
  Callgrind::Goal goal = Callgrind::Goal::counts;
  int variation = 0;
  /// The most that it may take, unless its program has a longer timeout.
  double seconds = 0;
  int tenfolds = 0;
};

/// The limits for counts that someone asked for, and for those that the config enables but no
/// gate needs.
inline constexpr double patient_seconds = 120;
inline constexpr double casual_seconds = 10;

struct Tallied {
  /// One for each benchmark of the name, or none.
  std::vector<Tally> tallies;
  /// Why there is none, and what to do.
  std::string obstacle;
};

/// How long a pass to count, from the first passes of a benchmark's versions. The iterations of a
/// cheap loop may differ, as when it goes round several inputs, so many of them are averaged.
int tenfolds_for(std::span<const Tallied> first_passes);

/// One for each order. It passes over a benchmark whose CPU time so far shows it to be too long.
std::vector<Tallied> take_tallies(const std::vector<TallyOrder>& orders, const Deadline& deadline,
                                  Sink& sink);

}  // namespace benched
