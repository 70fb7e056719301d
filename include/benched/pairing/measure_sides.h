#pragma once

#include <optional>
#include <string>

#include "benched/analysis/comparison.h"
#include "benched/pairing/loaded_sides.h"
#include "benched/pairing/side_profiles.h"

/// Measures two built sides together, and gives the two runs of a pair.
namespace benched {

/// Which benchmarks are profiled after their rounds.
enum class Profiled { none, changes, all };

struct AbRequest {
  SidesRequest sides;
  /// Its paths are not used.
  SuiteRequest suite;
  GateFlags gate;
  std::optional<double> budget_seconds;
  std::optional<double> max_seconds;
  /// In the form that parse_min_time gives.
  std::optional<std::string> min_time;
  std::optional<Batch> batch;
  /// From --count or --no-count.
  std::optional<bool> counts;
  /// How many placements every benchmark gets; 0 turns them off. If unset, only changed benchmarks
  /// are relinked, as often as they need.
  std::optional<std::size_t> placements;
  Profiled profiled = Profiled::changes;
};

struct PairedRuns {
  Run base;
  Run head;
  std::vector<ProfiledBenchmark> profiles;
};

/// Throws for a mistake in a threshold or an alias, so that it is known before anything is built.
void check_settings(const Config& config, const AbRequest& request);

/// Measures `sides`, which are already built, so `request.sides` is not used. The runs hold the
/// gate's settings, so the verdicts can be repeated from them alone.
PairedRuns measure_sides(const Config& config, const AbRequest& request, const Sides& sides,
                         os::Launcher& launcher, Plugins& plugins, Sink& sink);

/// The same verdicts that `compare` gives once the runs are stored.
Comparison judge_pairs(const Config& config, const PairedRuns& runs, const GateFlags& flags = {});

}  // namespace benched
