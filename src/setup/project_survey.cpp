#include "project_survey.h"

#include <fmt/format.h>

#include <array>

#include "benched/measure/conditions.h"
#include "benched/model/fingerprint.h"
#include "benched/project/cmake_listing.h"
#include "benched/project/discovery.h"

namespace benched {
namespace {

constexpr std::array build_files{"CMakeLists.txt", "meson.build", "MODULE.bazel",
                                 "WORKSPACE",      "Makefile",    "GNUmakefile"};

std::string within_double_quotes(std::string text) {
  for (const char* special : {"\\", "\"", "$", "`"})
    text = replace_all(text, special, fmt::format("\\{}", special));
  return text;
}

std::string shell_word(const std::string& text) {
  const bool is_plain = text.find_first_of(" \t\n\"'\\$`&|;<>()*?[#~{") == std::string::npos;
  return is_plain ? text : "\"" + within_double_quotes(text) + "\"";
}

/// The project's own CMake code, down to the depth at which options are declared.
std::string cmake_code(const fs::path& root) {
  std::string code = os::read_file(root / "CMakeLists.txt");
  Strings folders = os::visible_names(root);
  std::ranges::sort(folders);
  for (const std::string& folder : folders) {
    Strings files =
        folder == "cmake" ? os::visible_names(root / folder) : Strings{"CMakeLists.txt"};
    std::ranges::sort(files);
    const std::string lower = to_lower(folder);
    const bool is_foreign = os::exists(root / folder / ".git") || lower.starts_with("third") ||
                            lower.starts_with("ext") || lower == "vendor" || lower == "deps";
    for (const std::string& file : is_foreign ? Strings() : files)
      code += "\n" + os::read_or_empty(root / folder / file);
  }
  return code;
}

/// FOO_BUILD_BENCHMARKS does. The library's BENCHMARK_ENABLE_TESTING and FOO_USE_SYSTEM_BENCHMARK
/// do not.
bool turns_benchmarks_on(const std::string& option) {
  const Strings words = split(to_upper(option), '_');
  constexpr std::array other_meanings{"DISABLE", "SKIP",     "NO",       "WITHOUT", "SYSTEM",
                                      "FETCH",   "DOWNLOAD", "EXTERNAL", "INSTALL", "RUN"};
  return has_substring(words.back(), "BENCH") && !has_substring(option, "$") &&
         std::ranges::none_of(other_meanings,
                              [&](const char* word) { return contains(words, word); });
}

Strings benchmark_options(const std::string& code) {
  const auto projects = cmake_calls(code, "project");
  Strings options;
  for (const char* command : {"option", "cmake_dependent_option"}) {
    for (const Strings& arguments : cmake_calls(code, command)) {
      const std::string name = replace_all(arguments.front(), "${PROJECT_NAME}",
                                           projects.empty() ? "$" : projects.front().front());
      if (turns_benchmarks_on(name) && !contains(options, name)) options.push_back(name);
    }
  }
  return options;
}

/// The build tree that has the benchmarks now; an optimized one where there is a choice.
struct ExistingBuild {
  std::string folder = "build";
  bool is_optimized = true;
  std::string flags;
};

ExistingBuild existing_build(const fs::path& root, const std::vector<fs::path>& executables) {
  Toolchains toolchains;
  std::optional<ExistingBuild> best;
  for (const fs::path& file : executables) {
    const auto folder = CMakeTree::folder_above(file);
    if (!folder || !os::is_within(*folder, root) || (best && best->is_optimized)) continue;
    const Executable facts = toolchains.describe(file);
    best = {folder->lexically_relative(root),
            is_optimized(facts) != false && facts.sanitizers.empty(),
            toolchains.tree_of(file)->cached("CMAKE_CXX_FLAGS")};
  }
  return best.value_or(ExistingBuild{});
}

Survey survey_cmake(const fs::path& root, const std::vector<fs::path>& executables, Sink& sink) {
  const std::string code = cmake_code(root);
  const ExistingBuild existing = existing_build(root, executables);
  // A debug tree stays one. Of two executables with one name, benched takes the optimized.
  const std::string folder =
      shell_word(existing.folder + (existing.is_optimized ? "" : "/release"));
  std::string configure = fmt::format("cmake -S . -B {} -DCMAKE_BUILD_TYPE=Release", folder);
  for (const std::string& option : benchmark_options(code)) {
    sink.note(fmt::format("turning on {}, which seems to build the benchmarks", option));
    configure += " " + shell_word("-D" + option + "=ON");
  }
  const std::string own_flags =
      existing.is_optimized ? trim(replace_all(existing.flags, alignment_flags, "")) : "";
  configure +=
      fmt::format(" \\\n  -DCMAKE_CXX_FLAGS=\"{}\"",
                  join_known({"$CXXFLAGS", within_double_quotes(own_flags), alignment_flags}, " "));
  Survey survey{{existing.folder},
                {configure, fmt::format("cmake --build {} --config Release", folder)},
                {"cmake", "g++", "make"}};
  const auto packages = cmake_calls(code, "find_package");
  if (std::ranges::any_of(packages,
                          [](const Strings& call) { return call.front() == "benchmark"; }))
    survey.packages.emplace_back("libbenchmark-dev");
  return survey;
}

Survey survey_others(const fs::path& root, const std::vector<fs::path>& executables) {
  Survey survey;
  for (const fs::path& file : executables) {
    const std::string top = *file.lexically_relative(root).begin();
    if (!contains(survey.benchmark_paths, top)) survey.benchmark_paths.push_back(top);
  }
  const Strings folders = survey.benchmark_paths;
  if (os::exists(root / "meson.build")) {
    const std::string folder = folders.empty() ? "build" : folders.front();
    return {{folder},
            {fmt::format("{{ test -e {0}/build.ninja || meson setup {0} --buildtype=release \\\n  "
                         "-Dcpp_args='{1}'; }}",
                         shell_word(folder), alignment_flags),
             "meson compile -C " + shell_word(folder)},
            {"meson", "g++", "pkg-config", "libbenchmark-dev"}};
  }
  if (os::exists(root / "MODULE.bazel") || os::exists(root / "WORKSPACE")) {
    const std::string options = replace_all(alignment_flags, "-falign", "--copt=-falign");
    return {{"bazel-bin"}, {fmt::format("bazel build -c opt {} //...", options)}, {"g++"}};
  }
  if (has_build_system(root))
    return {
        folders.empty() ? Strings{"."} : folders, {"make"}, {"g++", "make", "libbenchmark-dev"}};
  return survey;
}

}  // namespace

bool has_build_system(const fs::path& folder) {
  return std::ranges::any_of(build_files,
                             [&](const char* name) { return os::exists(folder / name); });
}

Survey survey_project(const fs::path& root, Sink& sink) {
  SilentSink silent;
  const std::vector<fs::path> executables = find_executables({root}, silent);
  Strings shown;
  for (const fs::path& file : executables) shown.push_back(os::display_path(file));
  if (!shown.empty()) sink.note("found " + join_some(shown));
  Survey survey = os::exists(root / "CMakeLists.txt") ? survey_cmake(root, executables, sink)
                                                      : survey_others(root, executables);
  survey.is_built = !executables.empty();
  return survey;
}

}  // namespace benched
