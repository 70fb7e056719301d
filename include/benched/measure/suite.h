#pragma once

#include <vector>

#include "benched/base/sink.h"
#include "benched/checkout/freshness.h"
#include "benched/config/config.h"
#include "benched/measure/target.h"
#include "benched/model/selection.h"

/// Works out what a command is to measure: which programs, and which benchmarks in them.
namespace benched {

class BenchmarkHooks;

/// A side of `ab` has only its own paths, and base may well lack what is selected.
enum class SuiteRole { run, base, head };

struct SuiteRequest {
  /// Empty for the config's.
  std::vector<fs::path> paths;
  Selection selection;
  TargetOverrides overrides;
  SuiteRole role = SuiteRole::run;
  /// For a side of `ab`: the commands as they are there, and whether it has nothing else.
  std::vector<CommandConfig> commands;
  bool has_only_commands = false;
  /// Where an executable would be in the project. That place gives it its name and its settings,
  /// which must be the same on both sides of `ab`. If null, the file's own path is used.
  std::function<fs::path(const fs::path& file, std::size_t executables)> place_of;
};

/// The executables and then the commands, with the benchmarks in them that were asked for.
struct Suite {
  std::vector<Target> targets;
  /// Executables and commands that are there, and were not asked for.
  Strings left_out;
  /// One for each executable that could not list its benchmarks.
  Strings problems;

  /// All executables that were found, selected or not.
  std::vector<fs::path> files;

  [[nodiscard]] std::vector<Measurement> benchmarks() const { return selected_benchmarks(targets); }
  /// For the run's mode. Empty where there are only commands.
  [[nodiscard]] std::string min_time(const std::string& usual) const;
  /// Completes the facts that only measuring needs, such as the version of Google Benchmark.
  void prepare(Toolchains& toolchains, os::Launcher& launcher);
};

enum class Building { if_stale, always, never };

/// Builds in the user's own tree what `load_suite` would start.
void bring_up_to_date(const Config& config, const SuiteRequest& request, Building building,
                      os::Launcher& launcher, Sink& sink);

/// Finds and lists the executables, and plans the commands. Throws when that selects nothing.
Suite load_suite(const Config& config, const SuiteRequest& request, Toolchains& toolchains,
                 os::Launcher& launcher, Sink& sink, BenchmarkHooks* hooks = nullptr);

}  // namespace benched
