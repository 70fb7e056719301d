#include "benched/measure/suite.h"

#include <algorithm>

#include "benched/base/error.h"
#include "benched/base/log.h"
#include "benched/checkout/build.h"
#include "benched/measure/benchmark_hooks.h"
#include "benched/measure/commands.h"
#include "benched/measure/harness.h"
#include "benched/os/interrupt.h"
#include "benched/project/discovery.h"
#include "benched/project/recognize.h"
#include "benched/query/aliases.h"

namespace benched {
namespace {

Strings display_paths(const std::vector<fs::path>& paths) {
  Strings shown;
  for (const fs::path& path : paths) shown.push_back(os::display_path(path));
  return shown;
}

/// What the configured paths hold. A later comparison can then tell an executable that was not
/// asked for from one that the build lost.
std::vector<fs::path> configured_executables(const Config& config) {
  try {
    SilentSink silent;
    return find_executables(config.benchmark_paths, silent);
  } catch (const Error& error) {
    log_debug("the configured executables are not listed: {}", error.what());
    return {};
  }
}

void warn_of_idle_settings(const Config& config, const std::vector<fs::path>& found, Sink& sink) {
  for (const ExecutableConfig& settings : config.executables) {
    if (std::ranges::none_of(
            found, [&](const fs::path& file) { return applies_to(settings, file, config); })) {
      sink.warn(fmt::format("{} '{}' matches no executable", config.place_of("executables.match"),
                            settings.match));
    }
  }
}

void require_selection(const Suite& suite, const SuiteRequest& request, const Strings& listed_ids) {
  for (const std::string& id : request.selection.ids) {
    if (contains(listed_ids, id)) continue;
    const std::string hint = did_you_mean(id, listed_ids);
    throw input_error("there is no benchmark with the id '{}'{}", id,
                      hint.empty() ? "; `benched list` shows the ids" : hint);
  }
  if (!suite.benchmarks().empty()) return;
  const bool is_filtered =
      !request.selection.takes_everything() || suite.targets.empty() || !listed_ids.empty() ||
      std::ranges::any_of(suite.targets,
                          [](const Target& target) { return !target.flags.filter.empty(); });
  throw input_error("{}", is_filtered ? "no benchmark matches the selection; `benched list` "
                                        "without filters shows them all"
                                      : "the executables list no benchmarks");
}

std::vector<CommandConfig> wanted_commands(const Config& config, const SuiteRequest& request) {
  if (request.role != SuiteRole::run) return request.commands;
  if (!config.given_commands.empty()) return config.given_commands;
  const bool names_command =
      !request.selection.ids.empty() && request.selection.may_include_group(command_group);
  return request.paths.empty() || names_command ? config.commands : std::vector<CommandConfig>();
}

/// Keeps the selected benchmarks in `target.names`. Returns the ids of all that were listed, with
/// their former ids.
Strings list_benchmarks(Target& target, const Selection& selection, const Aliases& aliases,
                        os::Launcher& launcher, Sink& sink) {
  Strings ids;
  std::int64_t listed = 0;
  target.names = target.harness->list(target, launcher, sink);
  for (NamedBenchmarks& named : target.names) {
    for (std::optional<Measurement>& benchmark : named.benchmarks) {
      if (!benchmark) continue;
      ++listed;
      Measurement today = *benchmark;
      aliases.apply(today);
      ids.push_back(today.id);
      for (const FormerName& former : today.former_names) ids.push_back(former.id);
      if (!selection.includes(today) || any_glob_matches(target.facts.excluded_globs, today))
        benchmark.reset();
    }
  }
  const auto is_unwanted = [](const NamedBenchmarks& named) { return named.selected().empty(); };
  target.everything_selected = std::erase_if(target.names, is_unwanted) == 0;
  target.facts.listed = listed;
  return ids;
}

std::vector<Target> command_targets(const Config& config, const SuiteRequest& request,
                                    Toolchains& toolchains, os::Launcher& launcher, Sink& sink,
                                    BenchmarkHooks* hooks) {
  std::vector<CommandConfig> commands = wanted_commands(config, request);
  const auto plan = [&] {
    return plan_commands(commands, config, request.overrides,
                         request.role == SuiteRole::base ? "-base" : "", toolchains, sink);
  };
  std::vector<Target> planned = plan();
  if (hooks == nullptr) return planned;
  // Only a plan tells which commands are selected. The plugins may change those, so plan again.
  for (std::size_t i = 0; i < commands.size(); ++i) {
    list_benchmarks(planned[i], request.selection, Aliases(config), launcher, sink);
    if (!planned[i].names.empty())
      hooks->begin(command_group, executable_name(commands[i]), commands[i].words, commands[i].env);
  }
  return plan();
}

std::vector<fs::path> search(const Config& config, const SuiteRequest& request, bool has_commands,
                             Sink& sink) {
  const bool is_configured = request.paths.empty();
  const std::vector<fs::path>& paths = is_configured ? config.benchmark_paths : request.paths;
  if (request.has_only_commands || (is_configured && !config.given_commands.empty())) return {};
  // A project of commands need not have any Google Benchmark.
  const bool may_be_empty =
      has_commands &&
      (is_configured ? config.has_default_paths || paths.empty() : request.role != SuiteRole::run);
  if (may_be_empty && is_configured && std::ranges::none_of(paths, os::exists)) return {};
  std::vector<fs::path> found = find_executables(paths, sink);
  if (found.empty() && !may_be_empty) {
    throw input_error(
        "found no Google Benchmark executable in {}; build the benchmarks first, as `benched run "
        "--build` does, or "
        "say where they are with an argument or benchmark_paths in benched.toml",
        join(display_paths(paths), ", "));
  }
  if (is_configured) warn_of_idle_settings(config, found, sink);
  return found;
}

/// Whether an alias leads into or out of this executable. Its benchmarks may then be selected under
/// another executable's name.
bool is_aliased(const std::string& group, const Config& config) {
  return std::ranges::any_of(config.aliases.benchmarks, [&](const auto& alias) {
    const auto is_in_it = [&](const std::string& name) {
      return glob_match(name.substr(0, name.find("::")), group);
    };
    return is_in_it(alias.first) != is_in_it(alias.second);
  });
}

std::vector<fs::path> wanted_executables(std::vector<fs::path> found, const auto& place_of,
                                         const Config& config, const Selection& selection,
                                         Toolchains& toolchains, Sink& sink) {
  std::erase_if(found, [&](const fs::path& file) {
    return is_excluded(place_of(file), config) ||
           !(selection.may_include_group(place_of(file).filename()) ||
             is_aliased(place_of(file).filename(), config) || is_catch2(file));
  });
  return one_of_each_name(found, toolchains, sink);
}

/// The ids of Catch2's benchmarks do not name their executable.
void require_distinct_groups(const Suite& suite) {
  std::map<std::string, std::string> owners;
  for (const Target& target : suite.targets) {
    for (const NamedBenchmarks& named : target.names) {
      if (named.is_group && !owners.emplace(named.raw_name, target.facts.name).second)
        throw input_error("{} and {} both have the test case '{}'; rename one, or run them apart",
                          owners.at(named.raw_name), target.facts.name, named.raw_name);
    }
  }
}

Strings left_out_of(const Suite& suite, const Config& config, const SuiteRequest& request) {
  const bool is_narrowed =
      request.role == SuiteRole::run && (!request.paths.empty() || !config.given_commands.empty());
  Strings known;
  for (const fs::path& file :
       is_narrowed ? configured_executables(config) : std::vector<fs::path>()) {
    known.push_back(file.filename());
  }
  for (const fs::path& file : suite.files) known.push_back(file.filename());
  for (const CommandConfig& command : config.commands) known.push_back(executable_name(command));
  Strings left_out;
  for (const std::string& name : known) {
    const auto is_taken = [&](const Target& target) {
      return (target.is_command ? target.facts.name : target.file.filename().native()) == name;
    };
    if (std::ranges::none_of(suite.targets, is_taken) && !contains(left_out, name))
      left_out.push_back(name);
  }
  return left_out;
}

/// What `load_suite` would start, as far as it is there yet. None of it is run.
std::vector<Program> programs_of(const Config& config, const SuiteRequest& request) {
  SilentSink silent;
  Toolchains toolchains;
  std::vector<Program> programs;
  const std::vector<CommandConfig> commands = wanted_commands(config, request);
  for (const Target& target :
       plan_commands(commands, config, request.overrides, "", toolchains, silent)) {
    if (request.selection.may_include_group(command_group))
      programs.push_back({target.file, config.given_commands.empty(), true});
  }
  const std::vector<fs::path> found = search(config, request, !commands.empty(), silent);
  const std::vector<fs::path> configured =
      request.paths.empty() ? found : configured_executables(config);
  const auto as_found = [](const fs::path& file) { return file; };
  for (const fs::path& file :
       wanted_executables(found, as_found, config, request.selection, toolchains, silent)) {
    const auto is_same = [&](const fs::path& other) {
      return os::real_path(other) == os::real_path(file);
    };
    programs.push_back({file, std::ranges::any_of(configured, is_same)});
  }
  return programs;
}

}  // namespace

std::string Suite::min_time(const std::string& usual) const {
  return targets.front().is_command ? "" : targets.front().flags.min_time.value_or(usual);
}

void Suite::prepare(Toolchains& toolchains, os::Launcher& launcher) {
  for (Target& target : targets) target.harness->prepare(target, toolchains, launcher);
}

void bring_up_to_date(const Config& config, const SuiteRequest& request, Building building,
                      os::Launcher& launcher, Sink& sink) {
  if (building == Building::never) return;
  const os::Descriptor turn = await_other_builds(config, sink);
  const auto is_there = [&](const fs::path& path) {
    // A build may have failed, and Bazel's programs are links into a cache that may be gone.
    SilentSink silent;
    if (path == config.root / own_build_folder && config.wanted_commands().empty())
      return os::is_folder(path) && !find_executables({path}, silent).empty();
    return os::exists(path) || !os::expand_glob(path).empty();
  };
  // The folder that `init` names is made by the first build.
  const bool builds =
      building == Building::always ||
      (!config.build_command.empty() && has_unfinished_build(config)) ||
      (!config.build_command.empty() && !config.has_default_paths &&
       !config.benchmark_paths.empty() && request.paths.empty() && config.given_commands.empty() &&
       std::ranges::none_of(config.benchmark_paths, is_there));
  if (builds) build_in_place(config, launcher, sink);
  refresh_programs(config, programs_of(config, request), builds, launcher, sink);
}

Suite load_suite(const Config& config, const SuiteRequest& request, Toolchains& toolchains,
                 os::Launcher& launcher, Sink& sink, BenchmarkHooks* hooks) {
  if (hooks != nullptr && !hooks->are_wanted()) hooks = nullptr;
  std::vector<Target> commands =
      command_targets(config, request, toolchains, launcher, sink, hooks);
  const std::vector<fs::path> found = search(config, request, !commands.empty(), sink);
  if (found.empty() && !request.overrides.forwarded.empty()) {
    throw input_error(
        "only Google Benchmark executables take forwarded arguments such as '{}', and there are "
        "none; "
        "a command's own go into the command",
        request.overrides.forwarded.front());
  }
  const auto place_of = [&](const fs::path& file) {
    return request.place_of ? request.place_of(file, found.size()) : file;
  };
  Suite suite{.files = found};
  const auto adjust = [&](Target& target, Strings& arguments) {
    if (hooks != nullptr)
      hooks->begin(target.facts.name, target.file, arguments, target.process.variables);
  };
  for (const fs::path& file :
       wanted_executables(found, place_of, config, request.selection, toolchains, sink)) {
    suite.targets.push_back(
        make_target(file, place_of(file), config, request.overrides, toolchains, adjust));
    suite.targets.back().harness = is_catch2(file) ? catch2_harness() : google_benchmark_harness();
  }
  std::ranges::move(commands, std::back_inserter(suite.targets));
  Strings listed_ids;
  const Aliases aliases(config);
  for (Target& target : suite.targets) {
    target.facts.variant = config.variant;
    try {
      std::ranges::move(list_benchmarks(target, request.selection, aliases, launcher, sink),
                        std::back_inserter(listed_ids));
    } catch (const Error& error) {
      if (os::interrupt_signal() != 0) return suite;
      if (error.kind() != ErrorKind::benchmark) throw;
      target.problem = suite.problems.emplace_back(error.what());
    }
  }
  require_distinct_groups(suite);
  if (request.role != SuiteRole::base) {
    if (suite.problems.empty()) require_selection(suite, request, listed_ids);
    std::vector<Measurement> selected = suite.benchmarks();
    for (Measurement& benchmark : selected) aliases.apply(benchmark);
    warn_of_idle_globs(request.selection, selected, sink);
  }

  suite.left_out = left_out_of(suite, config, request);
  return suite;
}

}  // namespace benched
