#pragma once

#include "benched/measure/benchmark_hooks.h"
#include "benched/measure/inputs.h"
#include "benched/measure/suite.h"
#include "benched/pairing/matching.h"
#include "benched/pairing/sides.h"

/// Lists the benchmarks of two built sides, and matches them.
namespace benched {

/// Lists the benchmarks of two built sides, and matches them. Plugins get `after_benchmark` at
/// `finish`, or else from the destructor.
class LoadedSides {
 public:
  /// `sides` must outlive this object.
  LoadedSides(const Config& config, const SuiteRequest& request, const Sides& sides,
              os::Launcher& launcher, Plugins& plugins, Sink& sink);
  void finish();

  Suite base;
  Suite head;
  RunReader reader;
  /// These point into `base` and `head`.
  std::vector<MatchedBenchmark> matches;

 private:
  void restore_inputs(ChangedInputs changed);

  BenchmarkHooks head_hooks_;
  BenchmarkHooks base_hooks_;
  std::set<fs::path> changed_inputs_;
  std::optional<OldInputs> old_inputs_;
};

}  // namespace benched
