#include "project_survey.h"

#include <fmt/format.h>

#include <array>

#include "benched/checkout/build.h"
#include "benched/project/discovery.h"
#include "cmake_survey.h"

namespace benched {
namespace {

constexpr std::array build_files{"CMakeLists.txt", "meson.build", "MODULE.bazel",
                                 "WORKSPACE",      "Makefile",    "GNUmakefile"};

/// Those that the user gave to their own build folder, for an optimized build.
std::string meson_options(const fs::path& root, Sink& sink) {
  std::map<std::string, std::string> options;
  for (const fs::path& record : os::expand_glob(root / "*/meson-private/cmd_line.txt")) {
    sink.note("taking the settings of " + os::display_path(record.parent_path().parent_path()));
    for (const std::string& line : split_lines(os::read_or_empty(record))) {
      const std::size_t equals = line.find(" = ");
      if (equals != std::string::npos) options[line.substr(0, equals)] = line.substr(equals + 3);
    }
    break;
  }
  for (const char* name :
       {"buildtype", "optimization", "debug", "b_sanitize", "b_coverage", "backend"})
    options.erase(name);
  std::string text = "--buildtype=release";
  for (const auto& [name, value] : options) {
    if (!name.ends_with("_file")) {
      text += " \\\n  " + shell_word(fmt::format("-D{}={}", name, value));
      continue;
    }
    // A list, as Python prints it.
    for (const std::string& file :
         split_words(replace_all(value.substr(1, value.size() - 2), "', '", "' '")))
      text += fmt::format(" \\\n  --{} {}", replace_all(name, "_", "-"), shell_word(file));
  }
  return text;
}

Survey survey_others(const fs::path& root, const std::vector<fs::path>& executables, Sink& sink) {
  Survey survey;
  for (const fs::path& file : executables) {
    const std::string top = *file.lexically_relative(root).begin();
    if (!contains(survey.benchmark_paths, top)) survey.benchmark_paths.push_back(top);
  }
  const Strings folders = survey.benchmark_paths;
  if (os::exists(root / "meson.build")) {
    return {{own_build_folder},
            {fmt::format("meson setup {} {}", own_build_folder, meson_options(root, sink)),
             fmt::format("ninja -C {} -j $BENCHED_JOBS $BENCHED_TARGETS", own_build_folder)},
            {"meson", "g++", "pkg-config", "libbenchmark-dev"}};
  }
  if (os::exists(root / "MODULE.bazel") || os::exists(root / "WORKSPACE"))
    return {{"bazel-bin"}, {"bazel build -c opt //..."}, {"g++"}};
  if (has_build_system(root))
    return {folders.empty() ? Strings{"."} : folders,
            {"make -j $BENCHED_JOBS"},
            {"g++", "make", "libbenchmark-dev"}};
  return survey;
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
                                                      : survey_others(root, executables, sink);
  survey.is_built = !executables.empty();
  return survey;
}

}  // namespace benched
