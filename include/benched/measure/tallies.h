#pragma once

#include "benched/measure/callgrind.h"
#include "benched/measure/sampler.h"

/// Runs benchmarks under Callgrind, or natively to check their counts: many in a process, and
/// several processes at once.
namespace benched {

struct TallyOrder {
  ListedBenchmark benchmark;
  /// Nothing for a native run.
  std::optional<Callgrind::Goal> goal;
  int variation = 0;
  /// The most time that counting it may take, unless its program has a longer timeout.
  double seconds = 0;
  /// The iterations of further passes. Two passes of one iteration always come first: a warm-up,
  /// and the first that is counted.
  std::vector<std::int64_t> longer_passes;
};

/// The time limits for counts that someone asked for, and for counts that the config enables but no
/// gate needs.
inline constexpr double needed_count_seconds = 120;
inline constexpr double optional_count_seconds = 10;

/// What one benchmark does on the real CPU, in passes of ever more iterations.
struct NativeRun {
  std::vector<Sample> samples;
  /// The iterations of all threads, over all sampled passes.
  double iterations = 0;
  /// The CPU time of one iteration with its pauses, by how many iterations each thread made in the
  /// pass.
  std::map<std::int64_t, double> cpu_seconds;
  /// Of one iteration in the longest pass, with its pauses.
  double wall_seconds = 0;
};

struct Tallied {
  /// One entry for each benchmark of the name: in `tallies` under Callgrind, or else in `native`.
  std::vector<Tally> tallies;
  std::vector<NativeRun> native;
  /// Why a result is missing, and what to do.
  std::string obstacle;
};

/// Returns one result for each order. A benchmark is skipped if its CPU time so far shows that
/// counting it would take too long.
std::vector<Tallied> take_tallies(const std::vector<TallyOrder>& orders, const Deadline& deadline,
                                  Sink& sink);

}  // namespace benched
