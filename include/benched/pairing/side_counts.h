#pragma once

#include "benched/analysis/comparison.h"
#include "benched/measure/counter.h"
#include "benched/pairing/matching.h"

/// Counts the benchmarks of two sides. No verdict on a time depends on that.
namespace benched {

/// Runs each benchmark for one iteration, to learn whether it works and how long it takes. The
/// readings stay on the benchmarks, so the caller must drop them if they are not wanted.
void try_once(const Versions& benchmarks, const Deadline& deadline, Sink& sink);

/// For a gate that names only counts. Returns true if a benchmark has a counter of its own by such
/// a name, so that rounds are needed after all.
bool count_without_rounds(std::vector<MatchedBenchmark>& matches, const Counting& counting,
                          Sink& sink);

/// Counts all benchmarks if the result needs their counts, and otherwise only those that changed.
void count_after_rounds(const std::vector<MatchedBenchmark>& matches, const Counting& counting,
                        const Comparison& comparison, const RunReader& reader, Sink& sink);

}  // namespace benched
