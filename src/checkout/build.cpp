#include "benched/checkout/build.h"

#include "benched/base/error.h"
#include "benched/os/git_program.h"
#include "benched/os/host.h"

namespace benched {
namespace {

constexpr const char* default_command =
    "cmake -B build -DCMAKE_BUILD_TYPE=Release && cmake --build build --config Release";
constexpr std::ptrdiff_t log_lines_shown = 25;

}  // namespace

os::Outcome run_logged(os::Launcher& launcher, os::Process process, const fs::path& log,
                       const os::Heartbeat& heartbeat) {
  process.wrapper = {"/bin/sh", "-c", R"(exec "$@" >"$0" 2>&1)", log};
  process.variables.emplace("CMAKE_BUILD_PARALLEL_LEVEL",
                            std::to_string(os::allowed_cpus().size()));
  return launcher.run(process, heartbeat);
}

std::string end_of_log(const fs::path& log) {
  Strings lines = split_lines(os::read_or_empty(log));
  lines.erase(lines.begin(), lines.end() - std::min(log_lines_shown, std::ssize(lines)));
  return fmt::format("the end of {}:\n{}", log.string(), join(lines, "\n"));
}

void run_build(const Build& build, os::Launcher& launcher, const os::Heartbeat& heartbeat) {
  const os::Outcome outcome = run_logged(launcher, build.process, build.log, heartbeat);
  if (outcome.succeeded()) return;
  if (outcome.ending == os::Ending::interrupted) throw system_error("the build was interrupted");
  throw system_error("{} {}{}\n{}", build.failure_start, outcome.describe(), build.advice,
                     end_of_log(build.log));
}

void build_project(const Config& config, const ProjectPlace& place, os::Launcher& launcher,
                   Sink& sink) {
  const bool is_default = config.build_command.empty();
  // Commands may be scripts, with nothing to build.
  if (is_default && !config.wanted_commands().empty() && !os::exists(place.root / "CMakeLists.txt"))
    return;
  sink.note(fmt::format("building {}; the log is {}", place.title, place.log.string()));
  os::create_folders(place.log.parent_path());
  os::Process process{
      .arguments = {"/bin/sh", "-c", is_default ? default_command : config.build_command},
      .variables = os::variables_without_git(),
      .working_directory = place.root};
  if (!config.subject.path.empty() || !config.suite.path.empty())
    process.variables["BENCHED_SUBJECT_PATH"] = place.subject;
  run_build({process, place.log, fmt::format("the build of {} failed: it", place.title),
             is_default ? "; [build] command in benched.toml says how else to build" : ""},
            launcher);
}

}  // namespace benched
