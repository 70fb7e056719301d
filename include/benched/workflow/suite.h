#pragma once

#include <vector>

#include "benched/base/sink.h"
#include "benched/config/config.h"
#include "benched/measure/target.h"
#include "benched/model/selection.h"

namespace benched {

/// A side of `ab` has only its own paths, and base may well lack what is selected.
enum class SuiteRole { run, base, head };

struct SuiteRequest {
  /// Empty for the config's.
  std::vector<fs::path> paths;
  Selection selection;
  TargetOverrides overrides;
  SuiteRole role = SuiteRole::run;
  /// Where an executable would be in the project. That gives it its name and its settings, which
  /// must be the same on both sides of `ab`. Null for where it is.
  std::function<fs::path(const fs::path& file, std::size_t executables)> place_of;
};

/// The executables, and the benchmarks in them that were asked for.
struct Suite {
  std::vector<Target> targets;
  /// Executables that are there, and were not asked for.
  Strings left_out;
  /// One for each executable that could not list its benchmarks.
  Strings problems;

  /// Those that were found.
  std::vector<fs::path> files;

  [[nodiscard]] std::vector<Measurement> benchmarks() const { return selected_benchmarks(targets); }
};

/// Finds and lists the executables. Throws when that selects nothing.
Suite load_suite(const Config& config, const SuiteRequest& request, Toolchains& toolchains,
                 os::Launcher& launcher, Sink& sink);

}  // namespace benched
