#include "benched/checkout/build.h"

#include "benched/base/error.h"
#include "benched/checkout/bazel_build.h"
#include "benched/checkout/cache_upkeep.h"
#include "benched/os/git_program.h"
#include "benched/os/host.h"
#include "benched/os/secrets.h"
#include "benched/project/build_targets.h"
#include "benched/project/link_command.h"
#include "build_steps.h"

namespace benched {
namespace {

constexpr const char* default_command =
    "cmake -B build -DCMAKE_BUILD_TYPE=Release && cmake --build build --config Release "
    "--target $BENCHED_TARGETS";
constexpr std::ptrdiff_t log_lines_shown = 25;

/// Ninja starts a line with [12/99], and CMake's Makefiles with [ 12%].
void read_progress(const fs::path& log, Progress& progress) {
  for (const std::string& line : split_lines(os::read_end(log, 4096))) {
    const Strings parts = split(replace_all(line.substr(0, line.find(']')), "%", "/100"), '/');
    if (!line.starts_with('[') || parts.size() != 2) continue;
    const auto done = parse_integer(trim(parts[0].substr(1)));
    const auto total = parse_integer(parts[1]);
    if (done && total) std::tie(progress.done, progress.total) = std::pair(*done, *total);
  }
}

/// `all` unless the benchmarks are all that is needed, and the build folder tells which they are.
std::string targets_in(const fs::path& folder, const fs::path& root, const Config& config) {
  const Strings targets =
      config.wanted_commands().empty() && !folder.empty() ? benchmark_targets(folder) : Strings();
  const bool are_plain = std::ranges::none_of(targets, [](const std::string& name) {
    return name.find_first_of(" \t*?[") != std::string::npos;
  });
  // Such as a Catch2 executable.
  const bool names_other = std::ranges::any_of(config.benchmark_paths, [&](const fs::path& path) {
    return !os::is_folder(root / path.lexically_relative(config.root)) &&
           path.filename().native().find_first_of("*?[") == std::string::npos &&
           !contains(targets, path.filename().native());
  });
  return targets.empty() || !are_plain || names_other ? "all" : join(targets, " ");
}

/// Where the user has ccache share results among folders, a checkout is one more of those.
void share_compiler_cache(const Config& config, const ProjectPlace& place, os::Variables& variables,
                          os::Launcher& launcher) {
  if (place.root == config.root || !os::find_program("ccache")) return;
  const std::string base = trim(
      launcher
          .run(os::with_words({.working_directory = config.root, .output = os::Output::capture},
                              {"ccache", "--get-config", "base_dir"}))
          .output);
  if (!base.empty() && os::is_within(config.root, base))
    variables["CCACHE_BASEDIR"] =
        os::real_path(place.root / config.checkout().lexically_relative(config.root));
}

}  // namespace

bool builds_only_benchmarks(const Config& config) {
  const bool names_file = std::ranges::any_of(
      config.benchmark_paths, [](const fs::path& path) { return os::is_executable_file(path); });
  return config.wanted_commands().empty() && !names_file &&
         (config.build_command.empty() || has_substring(config.build_command, "BENCHED_TARGETS"));
}

os::Outcome run_logged(os::Launcher& launcher, os::Process process, const fs::path& log,
                       const os::Heartbeat& heartbeat) {
  process.wrapper = {"/bin/sh", "-c", R"(exec "$@" >>"$0" 2>&1)", log};
  process.cleans_up = true;
  const auto jobs =
      process.variables.emplace("CMAKE_BUILD_PARALLEL_LEVEL", std::to_string(os::usable_cpus()))
          .first;
  process.variables.emplace("BENCHED_JOBS", jobs->second);
  os::Outcome outcome = launcher.run(process, heartbeat);
  const std::string text = os::read_or_empty(log);
  if (const std::string masked = os::Secrets(process.variables).mask(text); masked != text)
    os::write_file(log, masked);
  return outcome;
}

os::Heartbeat show_build(const fs::path& log, const std::string& title, Sink& sink) {
  return [log, &sink,
          progress = Progress{.current = "building " + title, .is_frequent = true}]() mutable {
    read_progress(log, progress);
    sink.progress(progress);
    return os::Pulse::waiting;
  };
}

std::string end_of_log(const fs::path& log) {
  Strings lines = split_lines(os::read_or_empty(log));
  lines.erase(lines.begin(), lines.end() - std::min(log_lines_shown, std::ssize(lines)));
  return fmt::format("the end of {}:\n{}", log.string(), join(lines, "\n"));
}

void run_build(const Build& build, os::Launcher& launcher, const os::Heartbeat& heartbeat) {
  if (!build.continues_log) os::write_file(build.log, "");
  require_built(build, run_logged(launcher, build.process, build.log, heartbeat));
}

void require_built(const Build& build, const os::Outcome& outcome) {
  if (outcome.succeeded()) return;
  if (outcome.ending == os::Ending::interrupted) throw system_error("the build was interrupted");
  const std::string message = fmt::format("{} {}{}\n{}", build.failure_start, outcome.describe(),
                                          build.advice, end_of_log(build.log));
  // A shell gives 128 and more for a command that was killed.
  if (outcome.exit_code() < 128) throw BuildFailure({ErrorKind::system, message});
  throw system_error("{}", message);
}

void build_project(const Config& config, const ProjectPlace& place, os::Launcher& launcher,
                   Sink& sink) {
  const bool is_default = config.build_command.empty();
  // Commands may be scripts, with nothing to build.
  if (is_default && !config.wanted_commands().empty() && !os::exists(place.root / "CMakeLists.txt"))
    return;
  sink.note(fmt::format("building {}; the log is {}", place.title, place.log.string()));
  os::create_folders(place.log.parent_path());
  if (std::ranges::any_of(config.benchmark_paths, [&](const fs::path& path) {
        return os::is_within(path, config.root / own_build_folder);
      })) {
    os::create_folders(place.root / own_build_folder);
    os::write_file(place.root / own_build_folder / ".gitignore", "*\n");
  }
  Build build{{.variables = os::variables_without_git(), .working_directory = place.root},
              place.log,
              fmt::format("the build of {} failed: it", place.title),
              is_default ? "; [build] command in benched.toml says how else to build" : ""};
  os::Variables& variables = build.process.variables;
  if (!config.subject.path.empty() || !config.suite.path.empty())
    variables["BENCHED_SUBJECT_PATH"] = place.subject;
  if (!config.variant.empty()) {
    for (const auto& [name, value] : config.variants.at(config.variant).env)
      variables[name] = value;
    variables["BENCHED_VARIANT"] = config.variant;
  }
  if (place.is_timed) {
    for (const char* name : {"CCACHE_DISABLE", "SCCACHE_RECACHE"}) variables[name] = "1";
  }
  if (const auto bazel = BazelCommand::parse(config.build_command)) {
    build_with_bazel(
        *bazel,
        {place.home / "bazel", place.is_timed ? "" : config.project_cache() / bazel_cache_name},
        build, launcher, show_build(place.log, place.title, sink));
    return;
  }
  share_compiler_cache(config, place, variables, launcher);
  if (!place.link_records.empty() && !is_default && !has_substring(config.build_command, "cmake") &&
      !has_substring(config.build_command, "meson"))
    record_links(place.link_records, variables);
  const auto run_step = [&](const std::string& command) {
    build.process.arguments = {"/bin/sh", "-c", command};
    run_build(build, launcher, show_build(place.log, place.title, sink));
    build.continues_log = true;
  };
  const BuildSteps steps = split_build_command(is_default ? default_command : config.build_command);
  const fs::path folder =
      steps.folder.empty() ? fs::path() : os::real_path(place.root / steps.folder);
  if (!folder.empty() && has_substring(steps.configure, "cmake") &&
      has_substring(steps.build, "BENCHED_TARGETS"))
    request_model(folder);
  if (!steps.configure.empty() && !place.is_configured) run_step(steps.configure);
  if (has_substring(steps.build, "BENCHED_TARGETS"))
    variables["BENCHED_TARGETS"] = targets_in(folder, place.root, config);
  run_step(steps.build);
}

void clear_compiler_cache(const Config& config) {
  fs::remove_all(config.cache_dir / "ccache");
  fs::remove_all(config.project_cache() / bazel_cache_name);
}

}  // namespace benched
