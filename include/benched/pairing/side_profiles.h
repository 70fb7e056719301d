#pragma once

#include "benched/analysis/comparison.h"
#include "benched/analysis/profile_difference.h"
#include "benched/measure/true_counts.h"
#include "benched/pairing/loaded_sides.h"
#include "benched/pairing/round_runner.h"

/// Profiles benchmarks on both sides, to say where a change is.
namespace benched {

/// The default time for profiling one benchmark. `explain` spends `sampled_share` of it on sampled
/// rounds, and the rest on plain timing, to tell whether the time has changed at all.
inline constexpr double usual_sampling_seconds = 2;
inline constexpr double sampled_share = 0.75;

struct ProfileRequest {
  /// The benchmarks to sample. Each must already have had a round.
  Matches timed;
  /// The benchmarks to profile under Callgrind, if Valgrind is installed.
  Matches counted;
  /// For each benchmark.
  double sampling_seconds = 0;
  /// Whether a benchmark needs no more samples once the functions of its change stand out.
  bool stops_when_found = false;
  double counting_seconds = optional_count_seconds;
  Deadline deadline;
};

/// For the worst regressions, and then the largest improvements.
ProfileRequest profiles_of_changes(const Comparison& comparison, LoadedSides& loaded);
/// For all that head has.
ProfileRequest profiles_of_all(std::vector<MatchedBenchmark>& matches,
                               std::optional<double> budget_seconds);

/// Without a runner, nothing is timed.
std::vector<ProfiledBenchmark> profile_benchmarks(const ProfileRequest& request,
                                                  RoundRunner* runner, const RunReader& reader,
                                                  Sink& sink);

}  // namespace benched
