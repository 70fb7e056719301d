#include "benched/measure/target.h"

#include <algorithm>

#include "benched/base/error.h"
#include "benched/base/unicode.h"
#include "benched/base/units.h"
#include "benched/model/shard.h"
#include "benched/os/binary.h"
#include "benched/os/libraries.h"
#include "benched/project/bazel.h"
#include "benched/project/sources.h"

namespace benched {
namespace {

constexpr std::size_t stderr_lines_kept = 20;

/// The environment variable from which Google Benchmark takes that flag's default.
std::string variable_for(const std::string& flag) { return to_upper(flag.substr(2)); }

/// Turns the variables that stand for flags into flags. As variables, they would lose to the flags
/// that benched passes itself.
Strings flags_from(const os::Variables& variables) {
  Strings flags;
  for (const std::string& flag : library_flag_names()) {
    const auto found = variables.find(variable_for(flag));
    if (found != variables.end() && flag != "--benchmark_context")
      flags.push_back(fmt::format("{}={}", flag, found->second));
  }
  return flags;
}

os::Variables child_variables(const Config& config) {
  os::Variables variables = os::inherited_variables();
  variables.erase("V");
  for (const std::string& flag : library_flag_names()) variables.erase(variable_for(flag));
  for (const auto& [name, value] : config.env) variables[name] = value;
  return variables;
}

/// Sets the working directory and variables of a Bazel program, as `bazel run` does.
void give_runfiles(const fs::path& file, os::Process& process) {
  const auto program = find_bazel_program(file);
  const fs::path folder = program ? program->working_directory() : "";
  if (!program || folder.empty()) return;
  process.working_directory = folder;
  process.variables["TEST_WORKSPACE"] = folder.filename();
  for (const char* name : {"RUNFILES_DIR", "TEST_SRCDIR"})
    process.variables[name] = program->runfiles();
}

void apply(const ExecutableConfig& settings, Target& target, Strings& arguments) {
  if (!settings.working_directory.empty()) {
    target.process.working_directory = settings.working_directory;
  }
  arguments.insert(arguments.end(), settings.args.begin(), settings.args.end());
  for (const auto& [name, value] : settings.env) target.process.variables[name] = value;
  if (!settings.isolation.empty()) {
    target.facts.isolation = parse_enum<Isolation>(settings.isolation);
    target.is_isolation_chosen = true;
  }
  if (settings.timeout) target.process.timeout_seconds = settings.timeout;
  if (!settings.test_cases.empty()) target.test_cases = settings.test_cases;
  Strings& excluded = target.facts.excluded_globs;
  excluded.insert(excluded.end(), settings.excluded_globs.begin(), settings.excluded_globs.end());
}

}  // namespace

std::vector<Measurement> NamedBenchmarks::selected() const {
  std::vector<Measurement> all;
  for (const std::optional<Measurement>& benchmark : benchmarks) {
    if (benchmark) all.push_back(*benchmark);
  }
  return all;
}

void NamedBenchmarks::drop_readings() {
  for (std::optional<Measurement>& measurement : benchmarks) {
    if (!measurement) continue;
    std::erase_if(measurement->measures, [](const auto& one) { return !one.second.counted; });
    measurement->iterations.clear();
    measurement->repetitions = 0;
  }
}

std::string Target::title_of(const NamedBenchmarks& named) const {
  if (named.is_group) return named.raw_name;
  return (is_command ? command_group : facts.name) + "::" + named.raw_name;
}

std::int64_t Target::shard_for(const NamedBenchmarks& named, std::int64_t count) const {
  if (named.is_group) return shard_of(valid_utf8(named.raw_name), "", count);
  return shard_of(is_command ? command_group : facts.name, valid_utf8(named.raw_name), count);
}

void keep_shard(Target& target, std::int64_t number, std::int64_t count) {
  for (NamedBenchmarks& named : std::exchange(target.names, {})) {
    const bool is_own = target.shard_for(named, count) == number;
    (is_own ? target.names : target.in_other_shards).push_back(std::move(named));
  }
  if (!target.in_other_shards.empty()) target.everything_selected = false;
}

void record_files(Target& target, const std::vector<fs::path>& folders, os::Launcher& launcher) {
  if (target.file.empty()) return;
  const bool is_compiled = os::Binary::open(target.file) &&
                           (!target.is_command || is_projects_file(target.file, folders));
  const auto record = [&](const fs::path& file, const std::string& name, std::string& hash) {
    hash = os::hash_file(file);
    if (!is_compiled) return;
    target.own_files.push_back({file, hash});
    const auto [code, data] = os::code_and_data_size(file);
    if (!name.starts_with("libbenchmark") || file == target.file)
      target.facts.sizes[name] = {code, data};
  };
  record(target.file, target.facts.name, target.facts.sha256);
  for (const fs::path& library : os::loaded_libraries(launcher, target.process)) {
    // The library is named without its version, so that an upgrade does not end its history.
    const std::string name = library.filename();
    if (is_projects_file(library, folders))
      record(library, valid_utf8(name.substr(0, name.find(".so"))) + ".so",
             target.facts.libraries[os::relative_if_within(library, folders.front())]);
  }
}

Strings launcher_words(const Config& config) {
  Strings words = config.launcher;
  if (words.empty()) return words;
  const fs::path program = has_substring(words[0], "/")
                               ? config.root / words[0]
                               : os::find_program(words[0], child_variables(config)).value_or("");
  if (!os::is_executable_file(program))
    throw input_error("{}: there is no program '{}'", config.place_of("launcher"), words[0]);
  words[0] = program;
  return words;
}

bool applies_to(const ExecutableConfig& settings, const fs::path& file, const Config& config) {
  return glob_match(settings.match, file.filename()) ||
         glob_match(settings.match, os::relative_if_within(file, config.root));
}

bool is_excluded(const fs::path& file, const Config& config) {
  return std::ranges::any_of(config.executables, [&](const ExecutableConfig& settings) {
    return settings.excluded && applies_to(settings, file, config);
  });
}

Target make_target(const fs::path& file, const fs::path& place, const Config& config,
                   const TargetOverrides& overrides, Toolchains& toolchains,
                   const AdjustTarget& adjust) {
  Target target{.file = file, .facts = toolchains.describe(file)};
  target.facts.name = valid_utf8(place.filename().native());
  target.facts.path = os::relative_if_within(file, config.root);
  os::Process& process = target.process;
  process.variables = child_variables(config);
  process.working_directory = config.root;
  process.wrapper = launcher_words(config);
  // A program may hold GoogleTest's tests too, which are not to run.
  if (!config.env.contains("GTEST_FILTER")) process.variables["GTEST_FILTER"] = "-*";
  give_runfiles(file, process);
  Strings arguments;
  for (const ExecutableConfig& settings : config.executables) {
    if (applies_to(settings, place, config)) apply(settings, target, arguments);
  }
  if (overrides.built != nullptr) {
    overrides.built->redirect(process.variables);
    const fs::path copy = overrides.built->copy_of(process.working_directory);
    if (os::is_folder(copy)) process.working_directory = os::real_path(copy);
  }
  if (!os::is_folder(process.working_directory)) {
    throw input_error("{}: {} is not a folder", config.place_of("executables.working_directory"),
                      os::display_path(process.working_directory));
  }
  if (overrides.timeout_seconds) process.timeout_seconds = overrides.timeout_seconds;
  target.facts.isolation = overrides.isolation.value_or(target.facts.isolation);
  target.is_isolation_chosen |= overrides.isolation.has_value();
  arguments.insert(arguments.end(), overrides.forwarded.begin(), overrides.forwarded.end());
  adjust(target, arguments);
  const Strings defaults = flags_from(process.variables);
  arguments.insert(arguments.begin(), defaults.begin(), defaults.end());
  target.flags = parse_library_flags(arguments);
  target.facts.filter = target.flags.filter;
  // A whole path: from 1.9.3 the stock main executes argv[0] again, without searching PATH.
  process.arguments = target.flags.others;
  process.arguments.insert(process.arguments.begin(), file);
  if (overrides.built != nullptr) overrides.built->prefer_own_libraries(process);
  if (overrides.restored != nullptr) overrides.restored->redirect(file, process.variables);
  return target;
}

std::vector<Measurement> selected_benchmarks(const std::vector<Target>& targets) {
  std::vector<Measurement> selected;
  for (const Target& target : targets) {
    for (const NamedBenchmarks& named : target.names)
      std::ranges::move(named.selected(), std::back_inserter(selected));
  }
  return selected;
}

std::vector<Measurement> measured_benchmarks(const std::vector<Target>& targets) {
  std::vector<Measurement> measured = selected_benchmarks(targets);
  std::erase_if(measured, [](const Measurement& one) {
    return one.ok() && one.measures.empty() && one.uncounted.empty();
  });
  return measured;
}

std::string describe_failure(const os::Outcome& outcome, const os::Process& process) {
  if (outcome.ending != os::Ending::timed_out) {
    const std::string ending = outcome.describe();
    return with_stderr(ending.starts_with("was ") ? ending.substr(4) : ending, outcome);
  }
  return with_stderr(fmt::format("timed out after {}; raise its timeout if it is only slow",
                                 format_duration(process.timeout_seconds.value_or(0))),
                     outcome);
}

std::string with_stderr(const std::string& message, const os::Outcome& outcome) {
  // Google Benchmark prints this about the bare number that benched gives it.
  constexpr std::string_view noise =
      "Value passed to --benchmark_min_time should have a suffix. Eg., `30s` for 30-seconds.";
  Strings lines =
      split_lines(trim(replace_all(replace_all(outcome.error_tail, "-- LOG(0): ", ""), noise, "")));
  const auto excess = std::ssize(lines) - static_cast<std::ptrdiff_t>(stderr_lines_kept);
  if (excess > 0) lines.erase(lines.begin(), lines.begin() + excess);
  lines.insert(lines.begin(), message);
  return valid_utf8(join(lines, "\n"));
}

}  // namespace benched
