#pragma once

#include "benched/os/process.h"
#include "benched/project/build_targets.h"
#include "project_survey.h"

namespace benched {

/// The value of each -D option, for the shell.
using Settings = std::map<std::string, std::string>;

/// What one configure step showed.
struct Trial {
  Settings settings;
  /// Empty where it succeeded.
  std::string failure;
  /// Those that link Google Benchmark.
  CMakeModel benchmarks;
  std::map<std::string, CacheEntry> cache;
  /// What the project's own code named in an `if`, and in `find_package`.
  std::set<std::string> conditions;
  std::set<std::string> packages;
  /// The newest CMake that any of its code asked for.
  std::pair<int, int> least_cmake;
  /// 0 for another compiler.
  int gcc_version = 0;
};

/// Configures a project again and again in a temporary folder, and compiles none of it.
class CMakeTrials {
 public:
  /// `start` is the command up to its -B. It sets the variables in `fixed` by itself, as a preset
  /// does.
  CMakeTrials(fs::path root, std::string start, Strings fixed, Sink& sink)
      : root_(std::move(root)), start_(std::move(start)), fixed_(std::move(fixed)), sink_(&sink) {}

  /// As in a new folder, but that CMake's slow checks are made only once.
  Trial configure(const Settings& settings);

  [[nodiscard]] fs::path folder() const { return scratch_.path() / "build"; }

 private:
  void read_trace(const fs::path& file, Trial& trial) const;

  fs::path root_;
  std::string start_;
  Strings fixed_;
  Sink* sink_;
  os::TemporaryFolder scratch_;
  os::Launcher launcher_;
  /// The options that earlier steps have left in the cache.
  std::set<std::string> leftovers_;
};

std::string configure_command(const std::string& start, const std::string& folder,
                              const Settings& settings);

}  // namespace benched
