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
  /// The most that it may take, unless its program has a longer timeout.
  double seconds = 0;
  /// The iterations of the passes that follow one to warm up and one of a single iteration.
  std::vector<std::int64_t> longer_passes;
};

/// The limits for counts that someone asked for, and for those that the config enables but no
/// gate needs.
inline constexpr double patient_seconds = 120;
inline constexpr double casual_seconds = 10;

/// What one benchmark does on the real CPU, in passes of ever more iterations.
struct NativeRun {
  std::vector<Sample> samples;
  /// Of all threads, in those passes.
  double iterations = 0;
  /// By each thread's iterations in a pass: the CPU time of one, with its pauses.
  std::map<std::int64_t, double> cpu_seconds;
  /// Of one iteration in the longest pass, with its pauses.
  double wall_seconds = 0;
};

struct Tallied {
  /// One of either for each benchmark of the name, or none.
  std::vector<Tally> tallies;
  std::vector<NativeRun> native;
  /// Why there is none, and what to do.
  std::string obstacle;
};

/// One for each order. It passes over a benchmark whose CPU time so far shows it to be too long.
std::vector<Tallied> take_tallies(const std::vector<TallyOrder>& orders, const Deadline& deadline,
                                  Sink& sink);

}  // namespace benched
