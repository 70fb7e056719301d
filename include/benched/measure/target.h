#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "benched/checkout/built_checkout.h"
#include "benched/checkout/kept_builds.h"
#include "benched/config/config.h"
#include "benched/measure/library_flags.h"
#include "benched/model/measurement.h"
#include "benched/os/process.h"
#include "benched/project/toolchain.h"

/// A program that has benchmarks, with its settings and its results so far.
namespace benched {

inline constexpr double default_timeout_seconds = 600;

class Harness;

/// What the command line says about running executables. It beats the config.
struct TargetOverrides {
  Strings forwarded;
  std::optional<Isolation> isolation;
  std::optional<double> timeout_seconds;
  /// Null for the user's own build. Programs run in this one's folders, and find its files first.
  const BuiltCheckout* built = nullptr;
  /// For an earlier run's programs.
  const RestoredBuild* restored = nullptr;
};

/// The benchmarks of one name. No filter tells equal names apart, so they share a process.
struct NamedBenchmarks {
  /// The bytes that the executable listed.
  std::string raw_name;
  /// Without readings, in the order of registration. Nothing stands for one that is not selected.
  std::vector<std::optional<Measurement>> benchmarks;
  /// Whether it is a test case, whose benchmarks have names of their own.
  bool is_group = false;
  /// The inputs that its first process read, until `describe_inputs` takes them.
  std::string input_log;

  [[nodiscard]] std::vector<Measurement> selected() const;
  /// Drops the samples, so that the benchmarks can be measured afresh. Counts stay.
  void drop_readings();
  /// A benchmark that failed or was skipped once is not run again.
  [[nodiscard]] bool has_ok() const {
    return std::ranges::any_of(benchmarks, [](const auto& one) { return one && one->ok(); });
  }
};

/// One executable or one command, ready to be started.
struct Target {
  /// Empty for a command that has no single program.
  fs::path file;
  Executable facts;
  std::shared_ptr<Harness> harness;
  LibraryFlags flags;
  /// With the user's arguments, and none of benched's own yet.
  os::Process process;
  /// For Catch2: a test spec for the cases to run. Empty for those that have benchmarks.
  std::string test_cases;
  /// Whether the user chose its isolation, which rounds then keep to.
  bool is_isolation_chosen = false;
  /// Once it is sure to be measured: a compiled program of the project, and then the project's
  /// libraries that it loads.
  std::vector<BuiltFile> own_files;
  /// Once it has run: the project's other files that it read, with their hashes.
  std::map<fs::path, std::string> input_files;
  /// Where its processes list what they read, and which files they read in place of others.
  fs::path input_log;
  std::map<fs::path, fs::path> substitutes;

  /// The selected benchmarks. This and the next two members are set by listing.
  std::vector<NamedBenchmarks> names;
  bool everything_selected = true;
  /// The outcome of listing, which shows what it costs to start the program.
  os::Outcome startup;
  bool is_command = false;
  /// Benchmarks that are selected, but belong to other shards. A complexity fit needs them too.
  std::vector<NamedBenchmarks> in_other_shards;
  /// The exit code of its first process that failed.
  int exit_code = 0;
  /// Why it could not list its benchmarks.
  std::string problem;

  void note_ending(const os::Outcome& outcome) {
    if (exit_code == 0 && outcome.ending != os::Ending::interrupted)
      exit_code = outcome.exit_code();
  }

  /// Such a program is not worth a process for each benchmark.
  [[nodiscard]] bool starts_slowly() const { return startup.wall_seconds > 0.1; }
  /// Which of `count` shards measures them.
  [[nodiscard]] std::int64_t shard_for(const NamedBenchmarks& named, std::int64_t count) const;
  /// What to call one of its benchmarks while it runs.
  [[nodiscard]] std::string title_of(const NamedBenchmarks& named) const;
};

/// The benchmarks of one name, and the program that has them.
struct ListedBenchmark {
  Target* target = nullptr;
  NamedBenchmarks* named = nullptr;

  [[nodiscard]] std::string title() const { return target->title_of(*named); }
};

/// `file` is the executable's place in the project, which for one side of `ab` is not where it is.
bool applies_to(const ExecutableConfig& settings, const fs::path& file, const Config& config);

/// Whether `exclude = true` in the config applies to it.
bool is_excluded(const fs::path& file, const Config& config);

/// Has the last word on an executable's arguments and variables.
using AdjustTarget = std::function<void(Target& target, Strings& arguments)>;

/// `place` gives it its name and its settings.
Target make_target(const fs::path& file, const fs::path& place, const Config& config,
                   const TargetOverrides& overrides, Toolchains& toolchains,
                   const AdjustTarget& adjust);

/// Fills in the hashes and sizes of the target's program and of the project's libraries. A library
/// is the project's if it is in a CMake build folder or in one of `folders`. Paths are stored
/// relative to the first of `folders`.
void record_files(Target& target, const std::vector<fs::path>& folders, os::Launcher& launcher);

/// The config's `launcher`, with its program's path. Throws when there is no such program.
Strings launcher_words(const Config& config);

/// Leaves only that shard's benchmarks selected.
void keep_shard(Target& target, std::int64_t number, std::int64_t count);

std::vector<Measurement> selected_benchmarks(const std::vector<Target>& targets);

/// Without those that an interrupted run never reached.
std::vector<Measurement> measured_benchmarks(const std::vector<Target>& targets);

/// How it ended, then the end of its stderr.
std::string describe_failure(const os::Outcome& outcome, const os::Process& process);

/// `message`, then the end of the process's stderr if there is any.
std::string with_stderr(const std::string& message, const os::Outcome& outcome);

}  // namespace benched
