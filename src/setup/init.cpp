#include "benched/setup/init.h"

#include <fmt/format.h>

#include "benched/base/error.h"
#include "benched/measure/callgrind.h"
#include "benched/os/git.h"
#include "pipelines.h"
#include "project_survey.h"

namespace benched {
namespace {

constexpr const char* gate_and_commands = R"(
[gate]
# What fails `compare`, `ab` and `changes`. `benched doctor` tells what this machine can detect.
fail_if = ["median:5%"]

# Any program can be a benchmark too:
# [[commands]]
# name = "startup"
# command = "./build/tool --version"
)";

std::string config_text(const Survey& survey) {
  os::Launcher launcher;
  Strings paths;
  for (const std::string& path : survey.benchmark_paths) paths.push_back(fmt::format("{:?}", path));
  std::string text =
      "# Google Benchmark executables, globs, or folders to search.\n" +
      (paths.empty() ? "# benchmark_paths = [\"build\"]\n"
                     : fmt::format("benchmark_paths = [{}]\n", join(paths, ", "))) +
      "\n# Count instructions and allocations too, except under --quick. It needs Valgrind.\n" +
      (can_count(launcher) ? "count = true\n" : "# count = true\n") +
      "\n[build]\n# For `run --build`, and for other commits in `ab`, `run "
      "--revisions` and `bisect`.\n";
  const std::string command = join(survey.build_steps, " &&\n");
  text += command.empty() ? "# command = \"./build.sh\"\n"
                          : fmt::format("command = '''\n{}\n'''\n", command);
  return text + gate_and_commands;
}

/// In a repository of several projects, the one that the user is in.
fs::path project_root(const Config& config) {
  if (!config.file.empty() || has_build_system(config.root)) return config.root;
  fs::path root = config.root;
  for (const fs::path& folder : os::ancestors(fs::current_path())) {
    if (os::is_within(folder, config.root) && has_build_system(folder)) root = folder;
  }
  return root;
}

std::string first_step(const Survey& survey) {
  if (survey.has_failed) return "Mend that, and then check again: benched init --force";
  if (!survey.obstacle.empty())
    return "Add a Google Benchmark program and run `benched init --force`, or say in benched.toml "
           "which Catch2 program or commands to measure.";
  if (!survey.build_steps.empty()) return "Build and measure: benched run --build --quick";
  return survey.is_built ? "Measure: benched run --quick"
                         : "There is no build system or benchmark here yet. Say in benched.toml "
                           "how to build, or which commands to measure.";
}

}  // namespace

InitResult init_project(const Config& config, const InitRequest& request, Sink& sink) {
  const fs::path root = project_root(config);
  const bool keeps_config = !config.file.empty() && request.ci;
  const Survey survey = survey_project(root, sink);
  std::vector<std::pair<fs::path, std::string>> files;
  InitResult result;
  const fs::path config_file = keeps_config ? config.file : root / "benched.toml";
  if (keeps_config) {
    sink.note(fmt::format("keeping {}", os::display_path(config_file)));
    if (config.gate.fail_if.empty() && config.gate.rules.empty())
      sink.warn("it has no [gate] fail_if, so the pipeline will report regressions but not fail");
  } else {
    if (!config.file.empty() && config.file.filename() != "benched.toml" && !request.force) {
      throw input_error("{} configures benched already; --force writes a benched.toml too",
                        os::display_path(config.file));
    }
    for (const std::string& note : survey.notes) sink.note(note);
    for (const std::string& warning : survey.warnings) sink.warn(warning);
    for (const std::string& line : split_lines(survey.obstacle)) sink.warn(line);
    result.targets = survey.targets;
    files.emplace_back(config_file, config_text(survey));
    result.next_steps.push_back(first_step(survey));
  }
  // What an earlier `init` wrote without knowing the source of benched.
  decltype(files) unfinished;
  if (request.ci) {
    const auto repository = os::Repository::discover(root);
    if (!repository) throw input_error("--ci needs a git repository; run `git init` first");
    const Pipeline pipeline =
        make_pipeline(*request.ci, *repository, config_file, survey.needs, request.source);
    std::ranges::copy(pipeline.files, std::back_inserter(files));
    unfinished = make_pipeline(*request.ci, *repository, config_file, survey.needs, {}).files;
    std::ranges::copy(pipeline.next_steps, std::back_inserter(result.next_steps));
  }

  for (const auto& [file, text] : files) {
    const std::string old = os::read_or_empty(file);
    if (!request.force && os::exists(file) && old != text &&
        !contains(unfinished, std::pair(file, old)))
      throw input_error("{} exists already; --force replaces it", os::display_path(file));
  }
  for (const auto& [file, text] : files) {
    os::create_folders(file.parent_path());
    os::replace_file(file, text);
    result.written.push_back(file);
  }
  return result;
}

}  // namespace benched
