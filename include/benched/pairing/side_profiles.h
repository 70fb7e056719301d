#pragma once

#include "benched/analysis/comparison.h"
#include "benched/analysis/profile_difference.h"
#include "benched/measure/counter.h"
#include "benched/pairing/loaded_sides.h"

/// Profiles benchmarks on both sides, to say where a change is.
namespace benched {

struct ProfiledBenchmark {
  /// After aliases.
  std::string id;
  Versions versions;
  /// Nothing where there is an obstacle.
  std::optional<ProfileDifference> difference;
  std::string obstacle;
};

/// One for each selected benchmark of the newest version. `seconds` is the most that one may take.
std::vector<ProfiledBenchmark> profile_benchmarks(const std::vector<Versions>& benchmarks,
                                                  const RunReader& reader, double seconds,
                                                  const Deadline& deadline, Sink& sink);

/// By id, for each of the worst regressions. None without Valgrind.
std::map<std::string, Cause> causes_of_regressions(const Comparison& comparison,
                                                   const LoadedSides& sides,
                                                   const Deadline& deadline, Sink& sink);

}  // namespace benched
