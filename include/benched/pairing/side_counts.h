#pragma once

#include "benched/analysis/policy.h"
#include "benched/measure/counter.h"
#include "benched/pairing/matching.h"

/// Counts the benchmarks of two sides, before any of them is timed.
namespace benched {

/// Runs each for one iteration, to know which work and how long they are. That leaves their
/// readings on them.
void try_once(const std::vector<ListedBenchmark>& benchmarks, Sink& sink);

/// Takes those readings off again, since they are no part of a pair. Counts stay.
void drop_readings(const std::vector<ListedBenchmark>& benchmarks);

/// Leaves only the counts on the benchmarks. Returns whether the policy asks for anything else.
bool count_sides(const std::vector<MatchedBenchmark>& matches, const Counting& counting,
                 const Policy& policy, Sink& sink);

}  // namespace benched
