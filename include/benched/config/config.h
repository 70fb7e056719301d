#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "benched/base/text.h"
#include "benched/config/location.h"
#include "benched/os/environment.h"
#include "benched/os/files.h"
#include "benched/os/secrets.h"

/// The settings of `benched.toml` and the environment, as plain structs.
namespace benched {

/// Overrides for the suite or the subject. What is empty is detected.
struct IdentityConfig {
  std::string name;
  /// Another checkout.
  fs::path path;
  std::string repository;
  std::string version;
  std::string revision;
  std::string branch;
  /// An installed package to take the version from.
  std::string distribution;
  std::optional<bool> dirty;
  std::map<std::string, std::string> labels;
};

struct ExecutableConfig {
  /// A glob for the file name or the path.
  std::string match;
  fs::path working_directory;
  Strings args;
  os::Variables env;
  std::string isolation;
  std::optional<double> timeout;
  /// For Catch2: a test spec for the cases to run.
  std::string test_cases;
  bool excluded = false;
  Strings excluded_globs;
};

/// Any program as a benchmark. `{NAME}` in its words, paths and variables stands for a parameter.
struct CommandConfig {
  using Choice = std::variant<bool, std::int64_t, double, std::string>;

  /// Words to execute, or else one line for the shell.
  struct Step {
    Strings words;
    std::string script;
  };

  std::string name;
  Strings words;
  std::map<std::string, std::vector<Choice>> parameters;
  fs::path working_directory;
  os::Variables env;
  std::int64_t warmup = 0;
  Step setup;
  Step teardown;
  std::optional<double> timeout;
  /// Relative to `home`, or else to the working directory.
  std::string results;
  fs::path home;
};

/// Splits a command line into words. Throws for what only a shell would understand.
Strings command_words(const std::string& line);

enum class Hook {
  before_benchmark,
  after_benchmark,
  enrich_run,
  after_store,
  before_report,
  after_report
};
constexpr auto names_of(Hook /*unused*/) {
  return std::array{"before_benchmark", "after_benchmark", "enrich_run",
                    "after_store",      "before_report",   "after_report"};
}

struct PluginConfig {
  Strings words;
  std::vector<Hook> hooks;
  std::optional<double> timeout;
};

struct AliasConfig {
  std::map<std::string, std::string> benchmarks;
  std::map<std::string, std::string> parameters;
};

struct MeasureConfig {
  std::string better;
  std::optional<std::string> unit;
  std::string aggregate = "median";
};

struct GateRuleConfig {
  std::string benchmark;
  Strings fail_if;
};

struct GateConfig {
  Strings fail_if;
  std::vector<GateRuleConfig> rules;
  std::optional<bool> significant;
  std::string confidence;
};

struct ReportPreset {
  Strings benchmarks;
  Strings metrics;
  std::string view;
  /// 0 for all runs.
  std::int64_t latest = 0;
  bool latest_per_benchmark = false;
};

/// Another way to build or to run the same sources.
struct VariantConfig {
  /// Both are empty for the project's own.
  std::string build_command;
  std::vector<fs::path> benchmark_paths;
  /// For its build and for its benchmarks.
  os::Variables env;
};

/// Every path in it is absolute.
struct Config {
  /// The config file's folder, or else the project's.
  fs::path root;
  /// Empty when there is none.
  fs::path file;
  std::vector<fs::path> benchmark_paths;
  bool has_default_paths = true;
  Location results;
  StorageOptions storage_options;
  fs::path cache_dir;
  /// For the executables of recent runs, of all projects that share the cache.
  double kept_bytes = 512 << 20;
  /// For those and the builds of all projects.
  double cache_bytes = 10.0 * (1 << 30);
  /// For the shell. Empty for a CMake Release build.
  std::string build_command;
  std::string machine;
  IdentityConfig suite;
  IdentityConfig subject;
  std::vector<ExecutableConfig> executables;
  os::Variables env;
  /// An error whose message has one of these texts is a skip.
  Strings skip_messages;
  /// Words in front of each benchmark process.
  Strings launcher;
  /// Whether runs that are not quick take counts without being asked.
  std::optional<bool> counts;
  std::map<std::string, MeasureConfig> measures;
  GateConfig gate;
  std::vector<CommandConfig> commands;
  /// Those of the command line, which take the place of the whole suite.
  std::vector<CommandConfig> given_commands;
  AliasConfig aliases;
  std::map<std::string, ReportPreset> reports;
  std::map<std::string, PluginConfig> plugins;
  std::map<std::string, VariantConfig> variants;
  /// The one of them that has been applied, if any.
  std::string variant;

  /// One for each variant that a name or a glob stands for, in their order. `all` is every one.
  /// Without names, it is this one.
  [[nodiscard]] std::vector<Config> with_variants(const Strings& names) const;

  [[nodiscard]] const std::vector<CommandConfig>& wanted_commands() const {
    return given_commands.empty() ? commands : given_commands;
  }
  /// The folder that benched keeps for itself in a project.
  [[nodiscard]] fs::path own_folder() const { return root / ".benched"; }
  /// The checkout that the suite or the subject is in, or a folder within it.
  [[nodiscard]] fs::path folder_of(const IdentityConfig& identity) const {
    return identity.path.empty() ? root : identity.path;
  }
  /// The top of the project's git checkout, or else its root.
  [[nodiscard]] fs::path checkout() const;
  /// This project's part of the cache.
  [[nodiscard]] fs::path project_cache() const;
  /// Whether it is one of the results or in the cache, and so no part of the project's sources.
  [[nodiscard]] bool is_kept_by_benched(const fs::path& path) const;
  /// Those of benched's own environment, and of every `env` here.
  [[nodiscard]] os::Secrets secrets() const;
  /// "benched.toml: gate.fail_if", for an error.
  [[nodiscard]] std::string place_of(const std::string& key) const;
};

/// Reads `file`, or else the nearest config above the working directory, then the BENCHED_*
/// variables on top of it.
Config load_config(const std::optional<std::string>& file);

}  // namespace benched
