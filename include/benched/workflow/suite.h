#pragma once

#include <vector>

#include "benched/base/sink.h"
#include "benched/config/config.h"
#include "benched/measure/target.h"
#include "benched/model/selection.h"

namespace benched {

struct SuiteRequest {
  /// Empty for the config's.
  std::vector<fs::path> paths;
  Selection selection;
  TargetOverrides overrides;
};

/// The executables, and the benchmarks in them that were asked for.
struct Suite {
  std::vector<Target> targets;
  /// Executables that are there, and were not asked for.
  Strings left_out;
  /// One for each executable that could not list its benchmarks.
  Strings problems;

  [[nodiscard]] std::vector<Measurement> benchmarks() const;
};

/// Finds and lists the executables. Throws when that selects nothing.
Suite load_suite(const Config& config, const SuiteRequest& request, Toolchains& toolchains,
                 os::Launcher& launcher, Sink& sink);

}  // namespace benched
