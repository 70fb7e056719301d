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

/// From the path of one of its objects, such as lib/CMakeFiles/NAME.dir/a.cpp.o. Else empty.
std::string target_of(const fs::path& object) {
  const auto folder = std::ranges::find(object, ".dir", &fs::path::extension);
  return folder != object.end() && object.extension() == ".o" ? folder->stem() : "";
}

bool is_library(const fs::path& file) {
  return file.extension() == ".a" || has_substring(file.filename().native() + ".", ".so.");
}

/// C++ objects stand for a target before those of C, or of a precompiled header.
Strings telling_first(Strings inputs) {
  std::ranges::stable_partition(inputs, [](const std::string& input) {
    return !has_substring(input, "cmake_pch") && !input.ends_with(".c.o") && input.ends_with(".o");
  });
  return inputs;
}

}  // namespace

std::optional<fs::path> CMakeTree::folder_above(const fs::path& file) {
  for (const fs::path& folder : os::ancestors(file.parent_path())) {
    if (os::exists(folder / "CMakeCache.txt")) return folder;
  }
  return std::nullopt;
}

CMakeTree::CMakeTree(fs::path folder) : folder_(std::move(folder)) {
  // "//HELP", and then "NAME:TYPE=VALUE"
  std::string help;
  for (const std::string& line : lines_of(folder_ / "CMakeCache.txt")) {
    const std::string above = std::exchange(help, line);
    const std::size_t equals = line.find('=');
    if (equals == std::string::npos || line.starts_with("//") || line.starts_with('#')) continue;
    const Strings key = split(line.substr(0, equals), ':');
    cache_[key.front()] = {key.back(), trim(line.substr(equals + 1)),
                           above.starts_with("//No help, variable specified"), above};
  }
  if (cached("CMAKE_GENERATOR").ends_with("Makefiles")) {
    for (const std::string& listed : lines_of(folder_ / "CMakeFiles/TargetDirectories.txt"))
      read_make_target(fs::path(listed).lexically_relative(cached("CMAKE_CACHEFILE_DIR")));
    return;
  }
  read_ninja_file(folder_ / "build.ninja");
  for (const std::string& type : split(cached("CMAKE_CONFIGURATION_TYPES"), ';')) {
    read_ninja_file(folder_ / "CMakeFiles" / fmt::format("impl-{}.ninja", type));
  }
}

std::string CMakeTree::cached(const std::string& name) const {
  const auto found = cache_.find(name);
  return found != cache_.end() ? found->second.value : "";
}

std::vector<LinkedProgram> CMakeTree::programs() const {
  std::vector<LinkedProgram> found;
  for (const auto& [output, step] : steps_) {
    if (!step.objects) continue;
    LinkedProgram& program =
        found.emplace_back(folder_ / output, output, (folder_ / output).parent_path());
    // Meson has none, and Ninja takes a file for a target.
    fs::path place = folder_;
    for (const fs::path& part : *step.objects) {
      if (part == "CMakeFiles") program.folder = place;
      if (place.filename() == "CMakeFiles") program.target = part.stem();
      place /= part;
    }
    add_libraries(step, program.libraries);
  }
  return found;
}

void CMakeTree::add_libraries(const Step& link, std::set<std::string>& libraries) const {
  for (const std::string& word : link.libraries) {
    const auto step = steps_.find(word);
    if (!word.ends_with(".o") && libraries.insert(fs::path(word).filename()).second &&
        step != steps_.end())
      add_libraries(step->second, libraries);
  }
}

std::string CMakeTree::compiler_fact(const std::string& name) const {
  const std::string version =
      fmt::format("{}.{}.{}", cached("CMAKE_CACHE_MAJOR_VERSION"),
                  cached("CMAKE_CACHE_MINOR_VERSION"), cached("CMAKE_CACHE_PATCH_VERSION"));
  return generated_setting(folder_ / "CMakeFiles" / version / "CMakeCXXCompiler.cmake",
                           "CMAKE_CXX_COMPILER_" + name);
}

std::optional<TargetBuild> CMakeTree::build_of(const fs::path& executable) const {
  const auto link = steps_.find(executable.lexically_relative(folder_));
  if (link == steps_.end() || link->second.inputs.empty()) return std::nullopt;
  const auto& [output, step] = *link;
  TargetBuild build{cached("CMAKE_BUILD_TYPE"), flags_of(step.inputs.front()),
                    step.target.empty() ? output : step.target};
  // With several configurations in one tree, only this define tells which one it is.
  for (const std::string& flag : build.flags) {
    if (flag.starts_with("-DCMAKE_INTDIR="))
      build.build_type = split(flag, '"').at(flag.ends_with('"') ? 1 : 0);
  }
  std::set<std::string> seen;
  add_linked(step, seen, build);
  build.linked.erase(target_of(step.inputs.front()));
  return build;
}

TargetBuild CMakeTree::default_build() const {
  const std::string type = cached("CMAKE_BUILD_TYPE");
  return {type, portable_flags(cached("CMAKE_CXX_FLAGS") + " " +
                               cached("CMAKE_CXX_FLAGS_" + to_upper(type)))};
}

/// From `build OUTPUT...: RULE INPUT... | LIBRARY... || ORDER...`. Null unless it compiles or
/// links.
CMakeTree::Step* CMakeTree::add_ninja_step(const std::string& line) {
  if (!has_substring(line, ": CXX_") && !has_substring(line, ": C_") &&
      !has_substring(line, ": CMAKE_SYMLINK_LIBRARY") && !has_substring(line, ": cpp_LINKER"))
    return nullptr;
  const Strings words = ninja_words(line);
  const auto colon = std::ranges::find(words, ":");
  const auto end = std::ranges::find(words, "||");
  if (end - colon < 3) return nullptr;
  Step& step = steps_[words[1]];
  step.inputs = telling_first({colon + 2, end});
  if (has_substring(colon[1], "LINK")) step.libraries = step.inputs;
  if (has_substring(colon[1], "_EXECUTABLE_") ||
      (colon[1] == "cpp_LINKER" && !is_library(words[1])))
    step.objects = "";
  return &step;
}

void CMakeTree::read_ninja_file(const fs::path& file) {
  Step* step = nullptr;
  for (const std::string& line : lines_of(file)) {
    if (line.starts_with("build ")) {
      step = add_ninja_step(line);
    } else if (const auto variable = assignment(line); variable && step != nullptr) {
      if (variable->first == "DEFINES" || variable->first == "FLAGS")
        step->variables[variable->first] = replace_all(variable->second, "$$", "$");
      if (variable->first == "OBJECT_DIR" && step->objects)
        step->objects = split_words(variable->second).at(0);
      if (variable->first == "LINK_LIBRARIES" || variable->first == "LINK_ARGS")
        std::ranges::move(split_words(variable->second), std::back_inserter(step->libraries));
    }
  }
}

/// Make has one set of flags for each language of a target, which become the steps TARGET/LANGUAGE.
void CMakeTree::read_make_target(const fs::path& target) {
  for (const std::string& line : lines_of(folder_ / target / "flags.make")) {
    const auto variable = assignment(line);
    const Strings parts = variable ? split(variable->first, '_') : Strings();
    if (variable && parts.size() == 2)
      steps_[target.stem() / parts[0]].variables[parts[1]] = variable->second;
  }
  const Strings link = lines_of(folder_ / target / "link.txt");
  Strings words = split_words(link.empty() ? "" : link.front());
  // c++ ... -o OUTPUT ..., or ar qc OUTPUT ...
  const auto output = std::ranges::find_first_of(words, Strings{"-o", "qc"});
  if (words.end() - output < 2) return;
  const auto position = output - words.begin() + 1;
  // The link runs two levels above CMakeFiles/TARGET.dir.
  for (std::string& word : words) word = (target / "../.." / word).lexically_normal();
  const std::string made = words[position];
  words.erase(words.begin() + position);
  steps_[made] = {.inputs = telling_first(words),
                  .target = target.stem(),
                  .objects = is_library(made) ? std::nullopt : std::optional(target),
                  .libraries = words};
}

Strings CMakeTree::flags_of(const std::string& object) const {
  auto step = steps_.find(object);
  if (step == steps_.end())
    step = steps_.find(target_of(object) + (object.ends_with(".c.o") ? "/C" : "/CXX"));
  auto variables = step != steps_.end() ? step->second.variables : Step().variables;
  return portable_flags(variables["DEFINES"] + " " + variables["FLAGS"]);
}

void CMakeTree::add_linked(const Step& link, std::set<std::string>& seen,
                           TargetBuild& build) const {
  for (const std::string& input : link.inputs) {
    if (const std::string target = target_of(input); !target.empty()) {
      if (!build.linked.contains(target)) build.linked[target] = flags_of(input);
    } else if (const auto library = steps_.find(input);
               library != steps_.end() && seen.insert(input).second) {
      add_linked(library->second, seen, build);
    }
  }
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
