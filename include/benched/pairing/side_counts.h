#pragma once

#include "benched/analysis/comparison.h"
#include "benched/measure/counter.h"
#include "benched/pairing/matching.h"

/// Counts the benchmarks of two sides. No verdict on a time depends on that.
namespace benched {

/// Runs each for one iteration, to know which work and how long they are. That leaves their
/// readings on them.
void try_once(const Versions& benchmarks, const Deadline& deadline, Sink& sink);

/// For a gate that names only counts. Returns whether a benchmark reports one of those itself, so
/// that rounds are needed after all.
bool count_without_rounds(std::vector<MatchedBenchmark>& matches, const Counting& counting,
                          Sink& sink);

/// After the rounds: all benchmarks where the counts are needed, and else those that have changed.
void count_after_rounds(const std::vector<MatchedBenchmark>& matches, const Counting& counting,
                        const Comparison& comparison, const RunReader& reader, Sink& sink);

}  // namespace benched
