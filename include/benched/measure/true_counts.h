#pragma once

#include "benched/measure/tallies.h"

/// Counts benchmarks, and keeps only the counts that stand for the work that is timed.
namespace benched {

/// One name in one program, or in each of two versions of it.
using Versions = std::vector<ListedBenchmark>;

struct CountRequest {
  Callgrind::Goal goal = Callgrind::Goal::counts;
  /// See `TallyOrder`.
  double seconds = 0;
  Deadline deadline;
};

/// Of one benchmark in one version.
struct TrueCount {
  /// One sample if the count is exact or for a profile, and else several. None if there is an
  /// obstacle.
  std::vector<Tally> samples;
  bool is_exact = false;
  std::string obstacle;
};

/// For each name in each version, one for each of its benchmarks. The versions of a name run the
/// same iterations.
std::map<const NamedBenchmarks*, std::vector<TrueCount>> take_true_counts(
    const std::vector<Versions>& benchmarks, const CountRequest& request, Sink& sink);

}  // namespace benched
