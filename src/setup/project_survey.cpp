#include "project_survey.h"

#include <fmt/format.h>

#include <array>

#include "benched/base/unicode.h"
#include "benched/checkout/bazel_build.h"
#include "benched/os/git_program.h"
#include "benched/project/build_targets.h"
#include "benched/project/discovery.h"

namespace benched {
namespace {

constexpr std::array bazel_files{"MODULE.bazel", "WORKSPACE", "WORKSPACE.bazel"};
constexpr std::array make_files{"Makefile", "GNUmakefile"};
constexpr std::size_t most_subfolders = 4;

bool has_any(const fs::path& folder, const auto& names) {
  return std::ranges::any_of(names, [&](const char* name) { return os::exists(folder / name); });
}

std::string why_bazel_failed(const std::string& log, const fs::path& root) {
  if (!os::find_program("bazel")) return "the program bazel is missing";
  if (os::exists(root / "MODULE.bazel") &&
      matches_regex("having a WORKSPACE file|Unrecognized option: .*bzlmod", log))
    return "this Bazel is too old for MODULE.bazel";
  const Strings lines = split_lines(trim(log));
  const auto error = std::ranges::find_if(
      lines, [](const std::string& line) { return has_substring(line, "ERROR"); });
  const std::string cause =
      error != lines.end() ? *error : trim(log.substr(trim(log).rfind('\n') + 1));
  return "Bazel cannot list the targets: " + shorten(valid_utf8(cause), 300);
}

bool do_bazel_files_mention_benchmarks(const fs::path& root) {
  const auto is_bazels = [](const std::string& name) {
    return name == "BUILD" || name.ends_with(".bazel") || name.ends_with(".bzl");
  };
  return std::ranges::any_of(os::files_below(root, is_bazels), [](const fs::path& file) {
    return has_substring(os::read_or_empty(file), "benchmark");
  });
}

Survey survey_bazel(const fs::path& root, Sink& sink) {
  // As one file, a program can be copied and linked again.
  Survey survey{.benchmark_paths = {own_build_folder},
                .build_steps = {"bazel build -c opt --dynamic_mode=off $BENCHED_TARGETS"},
                .needs = {.packages = {"g++"}, .has_bazel = true},
                .obstacle = "no Bazel target links Google Benchmark"};
  if (!do_bazel_files_mention_benchmarks(root)) return survey;
  sink.note("asking Bazel, which may download this project's dependencies");
  const os::TemporaryFolder scratch;
  os::Launcher launcher;
  const Build query{{.variables = os::variables_without_git(), .working_directory = root},
                    scratch.path() / "log"};
  try {
    survey.targets = find_bazel_benchmarks({}, scratch.path() / "output", query, launcher);
  } catch (const BuildFailure&) {
    survey.has_failed = true;
    survey.obstacle = why_bazel_failed(os::read_or_empty(query.log), root);
  }
  return survey;
}

Survey survey_make(const fs::path& root, const std::vector<fs::path>& executables) {
  Survey survey;
  for (const fs::path& file : executables)
    add_once(survey.benchmark_paths, file.lexically_relative(root).begin()->native());
  if (!has_any(root, make_files)) return survey;
  if (survey.benchmark_paths.empty()) survey.benchmark_paths = {"."};
  survey.build_steps = {"make -j $BENCHED_JOBS"};
  survey.needs.packages.emplace_back("libbenchmark-dev");
  return survey;
}

/// Whether its build file starts a project, and is not only a part of one.
bool is_project_of_its_own(const fs::path& folder) {
  return std::ranges::any_of(std::array{"CMakeLists.txt", "meson.build"}, [&](const char* name) {
    return matches_regex("(^|\n)[ \t]*project[ \t]*\\(",
                         to_lower(os::read_or_empty(folder / name)));
  });
}

/// From `root`, the likeliest first. Below a project, only benchmarks that stand apart from it
/// count.
std::vector<fs::path> projects_below(const fs::path& root) {
  const bool is_below_project = is_project_of_its_own(root);
  const auto is_of_benchmarks = [](const fs::path& folder) {
    return matches_regex("bench|perf", to_lower(folder));
  };
  std::vector<fs::path> found;
  for (const char* glob : {"*", "*/*", "*/*/*"}) {
    for (const fs::path& folder : os::expand_glob(root / glob)) {
      const fs::path source = folder.lexically_relative(root);
      const bool is_part = std::ranges::any_of(
          found, [&](const fs::path& other) { return os::is_within(source, other); });
      if (os::is_folder(folder) && std::ranges::none_of(source, is_vendor_name) &&
          !os::exists(folder / ".git") && !CMakeTree::folder_above(folder / "file") &&
          (is_of_benchmarks(source) || !(is_below_project || is_part)) &&
          is_project_of_its_own(folder))
        found.push_back(source);
    }
  }
  std::ranges::stable_partition(found, is_of_benchmarks);
  found.resize(std::min(found.size(), most_subfolders));
  return found;
}

/// Until one has benchmarks.
std::vector<Survey> ask_build_systems(const fs::path& root,
                                      const std::vector<fs::path>& executables, Sink& sink) {
  std::vector<Survey> surveys;
  const auto is_open = [&] { return surveys.empty() || surveys.back().targets.empty(); };
  std::vector<fs::path> sources = projects_below(root);
  sources.insert(sources.begin(), ".");
  for (const fs::path& source : sources) {
    if (is_open() && os::exists(root / source / "CMakeLists.txt"))
      surveys.push_back(survey_cmake(root, source, executables, sink));
    if (is_open() && os::exists(root / source / "meson.build"))
      surveys.push_back(survey_meson(root, source, sink));
    if (is_open() && source == "." && has_any(root, bazel_files))
      surveys.push_back(survey_bazel(root, sink));
  }
  return surveys;
}

}  // namespace

std::string within_double_quotes(std::string text) {
  for (const char* special : {"\\", "\"", "$", "`"})
    text = replace_all(text, special, fmt::format("\\{}", special));
  return text;
}

std::string shell_word(const std::string& text) {
  const bool is_plain = text.find_first_of(" \t\n\"'\\$`&|;<>()*?[#~{") == std::string::npos;
  return is_plain ? text : "\"" + within_double_quotes(text) + "\"";
}

bool has_build_system(const fs::path& folder) {
  return has_any(folder, std::array{"CMakeLists.txt", "meson.build"}) ||
         has_any(folder, bazel_files) || has_any(folder, make_files);
}

std::optional<std::string> try_step(const std::string& command, const fs::path& root,
                                    os::Launcher& launcher, Sink& sink) {
  const os::TemporaryFolder scratch;
  const fs::path log = scratch.path() / "log";
  os::Process process{.arguments = {"/bin/sh", "-c", command},
                      .variables = os::variables_without_git(),
                      .working_directory = root};
  process.variables["GIT_TERMINAL_PROMPT"] = "0";
  sink.progress({.current = "configuring, to find the benchmarks"});
  const os::Outcome outcome = run_logged(launcher, process, log);
  if (outcome.ending == os::Ending::interrupted) throw system_error("it was interrupted");
  return outcome.succeeded() ? std::nullopt : std::optional(os::read_or_empty(log));
}

Survey survey_project(const fs::path& root, Sink& sink) {
  SilentSink silent;
  const std::vector<fs::path> executables = find_executables({root}, silent);
  const std::vector<Survey> surveys = ask_build_systems(root, executables, sink);
  Strings obstacles;
  for (const Survey& one : surveys) obstacles.push_back(one.obstacle);
  const auto best = std::ranges::max_element(surveys, {}, [](const Survey& one) {
    return std::pair(!one.targets.empty(), one.has_failed);
  });
  // Make cannot be asked, so it is for a project that has nothing else at its top.
  const bool has_only_make = has_any(root, make_files) && !os::exists(root / "CMakeLists.txt") &&
                             !os::exists(root / "meson.build") && !has_any(root, bazel_files);
  Survey survey = best == surveys.end() || (best->targets.empty() && has_only_make)
                      ? survey_make(root, executables)
                      : *best;
  if (!survey.obstacle.empty())
    survey.obstacle = survey.targets.empty() ? join(obstacles, "\n") : "";
  survey.is_built = !executables.empty();
  return survey;
}

}  // namespace benched
