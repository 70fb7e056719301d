#include "benched/project/cmake_tree.h"

#include <fmt/format.h>

#include <algorithm>

namespace benched {
namespace {

Strings lines_of(const fs::path& file) { return split_lines(os::read_or_empty(file)); }

/// Ninja escapes with `$`. A bare colon, which ends the outputs, becomes a word of its own.
Strings ninja_words(std::string_view line) {
  Strings words(1);
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (line[i] == '$' && i + 1 < line.size()) {
      words.back() += line[++i];
    } else if (line[i] == ':') {
      words.emplace_back(":");
    } else if (line[i] == ' ') {
      words.emplace_back();
    } else {
      words.back() += line[i];
    }
  }
  return words;
}

/// "NAME = VALUE" in a Ninja or Make file.
std::optional<std::pair<std::string, std::string>> assignment(const std::string& line) {
  const std::size_t equals = line.find(" =");
  if (equals == std::string::npos) return std::nullopt;
  return std::pair(trim(line.substr(0, equals)), trim(line.substr(equals + 2)));
}

}  // namespace

std::optional<fs::path> CMakeTree::folder_above(const fs::path& file) {
  for (const fs::path& folder : os::ancestors(file.parent_path())) {
    if (os::exists(folder / "CMakeCache.txt")) return folder;
  }
  return std::nullopt;
}

CMakeTree::CMakeTree(fs::path folder) : folder_(std::move(folder)) {
  // "NAME:TYPE=VALUE"
  for (const std::string& line : lines_of(folder_ / "CMakeCache.txt")) {
    const std::size_t equals = line.find('=');
    if (equals == std::string::npos || line.starts_with("//") || line.starts_with('#')) continue;
    cache_[line.substr(0, line.find_first_of(":="))] = trim(line.substr(equals + 1));
  }
  if (!cached("CMAKE_GENERATOR").starts_with("Ninja")) return;
  read_ninja_file(folder_ / "build.ninja");
  for (const std::string& type : split(cached("CMAKE_CONFIGURATION_TYPES"), ';')) {
    read_ninja_file(folder_ / "CMakeFiles" / fmt::format("impl-{}.ninja", type));
  }
}

std::string CMakeTree::cached(const std::string& name) const {
  const auto found = cache_.find(name);
  return found != cache_.end() ? found->second : "";
}

std::string CMakeTree::compiler_fact(const std::string& name) const {
  const std::string version =
      fmt::format("{}.{}.{}", cached("CMAKE_CACHE_MAJOR_VERSION"),
                  cached("CMAKE_CACHE_MINOR_VERSION"), cached("CMAKE_CACHE_PATCH_VERSION"));
  return generated_setting(folder_ / "CMakeFiles" / version / "CMakeCXXCompiler.cmake",
                           "CMAKE_CXX_COMPILER_" + name);
}

std::optional<TargetBuild> CMakeTree::build_of(const fs::path& executable) const {
  return ninja_steps_.empty() ? make_build_of(executable) : ninja_build_of(executable);
}

TargetBuild CMakeTree::default_build() const {
  const std::string type = cached("CMAKE_BUILD_TYPE");
  return {type, portable_flags(cached("CMAKE_CXX_FLAGS") + " " +
                               cached("CMAKE_CXX_FLAGS_" + to_upper(type)))};
}

void CMakeTree::read_ninja_file(const fs::path& file) {
  NinjaStep* step = nullptr;
  for (const std::string& line : lines_of(file)) {
    if (line.starts_with("build ")) {
      step = nullptr;
      if (!has_substring(line, ": CXX_")) continue;
      // build OUTPUT...: RULE INPUT...
      const Strings words = ninja_words(line);
      const auto colon = std::ranges::find(words, ":");
      if (words.end() - colon < 3) continue;
      step = &ninja_steps_[words[1]];
      const auto source = std::find_if(colon + 2, words.end(), [](const std::string& input) {
        return !has_substring(input, "cmake_pch") && !input.ends_with(".c.o");
      });
      step->first_input = source != words.end() ? *source : "";
    } else if (const auto variable = assignment(line); variable && step != nullptr) {
      step->variables[variable->first] = replace_all(variable->second, "$$", "$");
    }
  }
}

std::optional<TargetBuild> CMakeTree::ninja_build_of(const fs::path& executable) const {
  const auto link = ninja_steps_.find(executable.lexically_relative(folder_));
  if (link == ninja_steps_.end()) return std::nullopt;
  const auto compile = ninja_steps_.find(link->second.first_input);
  auto variables = (compile != ninja_steps_.end() ? compile : link)->second.variables;
  // With several configurations in one tree, only this define tells which one it is.
  std::string type = cached("CMAKE_BUILD_TYPE");
  for (const std::string& define : split_words(variables["DEFINES"])) {
    if (define.starts_with("-DCMAKE_INTDIR="))
      type = split(define, '"').at(define.ends_with('"') ? 1 : 0);
  }
  return TargetBuild{type, portable_flags(variables["DEFINES"] + " " + variables["FLAGS"])};
}

std::optional<TargetBuild> CMakeTree::make_build_of(const fs::path& executable) const {
  const std::string made_at = cached("CMAKE_CACHEFILE_DIR");
  for (const std::string& listed : lines_of(folder_ / "CMakeFiles/TargetDirectories.txt")) {
    const fs::path target = folder_ / fs::path(listed).lexically_relative(made_at);
    const Strings link = split_words(os::read_or_empty(target / "link.txt"));
    const auto output = std::ranges::find(link, "-o");
    // The link runs two levels above CMakeFiles/TARGET.dir.
    if (link.end() - output < 2 || os::real_path(target / "../.." / output[1]) != executable)
      continue;
    std::string flags;
    for (const std::string& line : lines_of(target / "flags.make")) {
      const auto variable = assignment(line);
      if (variable && (variable->first == "CXX_DEFINES" || variable->first == "CXX_FLAGS")) {
        flags += " " + variable->second;
      }
    }
    return TargetBuild{cached("CMAKE_BUILD_TYPE"), portable_flags(flags)};
  }
  return std::nullopt;
}

/// Two checkouts of one project must give the same flags.
Strings CMakeTree::portable_flags(const std::string& text) const {
  const std::string source = cached("CMAKE_HOME_DIRECTORY");
  const std::string build = cached("CMAKE_CACHEFILE_DIR");
  Strings flags = split_words(text);
  for (std::string& flag : flags) {
    flag = replace_all(replace_all(flag, build, "<build>"), source, "<source>");
  }
  return flags;
}

std::string generated_setting(const fs::path& file, const std::string& name) {
  const std::string start = fmt::format("set({} \"", name);
  for (const std::string& line : lines_of(file)) {
    if (line.starts_with(start)) return split(line, '"')[1];
  }
  return {};
}

}  // namespace benched
