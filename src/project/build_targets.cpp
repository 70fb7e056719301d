#include "benched/project/build_targets.h"

#include <array>
#include <nlohmann/json.hpp>

#include "benched/model/json.h"

namespace benched {
namespace {

constexpr std::array vendor_names{"_deps",       "vcpkg_installed", "subprojects", "third_party",
                                  "third-party", "thirdparty",      "3rdparty",    "3rd_party",
                                  "external",    "externals",       "extern",      "vendor",
                                  "deps"};

bool is_other_project(const fs::path& source) {
  if (os::exists(source / "include/benchmark/benchmark.h")) return true;
  // A project may keep its own benchmarks in a submodule, and a build may copy the licence.
  if (has_substring(to_lower(source.filename()), "bench") ||
      os::exists(source / "CMakeCache.txt") || os::exists(source / "meson-private"))
    return false;
  return std::ranges::any_of(std::array{".git", "LICENSE", "LICENSE.txt", "LICENSE.md", "COPYING"},
                             [&](const char* name) { return os::exists(source / name); });
}

bool is_google_benchmark(const std::string& library) {
  return std::ranges::any_of(
      std::array{"libbenchmark.*", "libbenchmark_main.*", "libgoogle-benchmark*", "libgbenchmark*",
                 "-lbenchmark", "-lbenchmark_main"},
      [&](const char* glob) { return glob_match(glob, library); });
}

/// A build folder mirrors the sources, but for a project that was given a folder of its own.
fs::path source_of(const fs::path& folder, const CMakeTree* tree) {
  if (tree == nullptr || folder == tree->folder() || !os::is_within(folder, tree->folder()))
    return folder;
  constexpr std::string_view ending = "_BINARY_DIR";
  for (const auto& [name, entry] : tree->cache()) {
    if (name.ends_with(ending) && entry.type == "STATIC" && entry.value == folder.native())
      return tree->cached(name.substr(0, name.size() - ending.size()) + "_SOURCE_DIR");
  }
  const std::string sources = tree->cached("CMAKE_HOME_DIRECTORY");
  return sources.empty() ? folder : sources / folder.lexically_relative(tree->folder());
}

/// It may come through a library of the project, or be compiled in.
bool links_google_benchmark(const CMakeTarget& target, const CMakeModel& model) {
  const auto is_its_source = [](const std::string& name) {
    return name.starts_with("benchmark_register.c");
  };
  return std::ranges::any_of(target.libraries, is_google_benchmark) ||
         std::ranges::any_of(target.source_names, is_its_source) ||
         std::ranges::any_of(target.dependencies, [&](const std::string& name) {
           const auto other = model.find(name);
           if (other == model.end() || !target.libraries.contains(other->second.file.filename()))
             return false;
           return std::ranges::any_of(other->second.libraries, is_google_benchmark) ||
                  std::ranges::any_of(other->second.source_names, is_its_source);
         });
}

/// No link line names what a program opens while it runs. Python's modules are for Python.
bool may_be_opened(const CMakeTarget& library, const CMakeModel& benchmarks) {
  const std::string name = library.file.filename();
  if (library.type == "MODULE_LIBRARY")
    return !has_substring(name, ".cpython") && !has_substring(name, ".abi3");
  return library.type == "SHARED_LIBRARY" && std::ranges::any_of(benchmarks, [&](const auto& one) {
           return has_substring(one.second.defines, name);
         });
}

Strings cmake_targets(const CMakeModel& model, const CMakeTree& tree) {
  const CMakeModel benchmarks = benchmarks_among(model, tree);
  Strings targets;
  for (const auto& [name, target] : benchmarks.empty() ? benchmarks : model) {
    if (benchmarks.contains(name) ||
        (may_be_opened(target, benchmarks) && !foreign_folder(target.folder, tree.folder(), &tree)))
      targets.push_back(name);
  }
  return targets;
}

std::optional<bool> has_custom_meson_steps(const fs::path& build_folder) {
  const Json targets = Json::parse(
      os::read_or_empty(build_folder / "meson-info/intro-targets.json"), nullptr, false);
  if (!targets.is_array()) return std::nullopt;
  // Meson does not say what depends on one, but the last build has made those that it needed.
  return std::ranges::any_of(targets, [](const Json& target) {
    return target.value("type", "") == "custom" &&
           std::ranges::any_of(target.value("filename", Strings()),
                               [](const std::string& file) { return os::exists(file); });
  });
}

}  // namespace

bool is_vendor_name(const std::string& folder) { return contains(vendor_names, to_lower(folder)); }

std::optional<fs::path> foreign_folder(const fs::path& folder, const fs::path& top,
                                       const CMakeTree* tree) {
  std::optional<fs::path> outermost;
  for (const fs::path& level : os::ancestors(folder)) {
    if (level == top || !os::is_within(level, top)) break;
    if (is_vendor_name(level.filename()) || is_other_project(source_of(level, tree)))
      outermost = level;
  }
  return outermost;
}

CMakeModel benchmarks_among(const CMakeModel& model, const CMakeTree& tree) {
  CMakeModel benchmarks;
  for (const auto& [name, target] : model) {
    if (target.type == "EXECUTABLE" && links_google_benchmark(target, model) &&
        !foreign_folder(target.folder, tree.folder(), &tree))
      benchmarks[name] = target;
  }
  return benchmarks;
}

std::optional<bool> has_custom_steps(const fs::path& build_folder, bool builds_all) {
  const CMakeModel model = read_model(build_folder);
  if (model.empty()) return has_custom_meson_steps(build_folder);
  if (builds_all) return std::nullopt;
  Strings needed = cmake_targets(model, CMakeTree(build_folder));
  if (needed.empty()) return std::nullopt;
  for (std::size_t i = 0; i < needed.size(); ++i) {
    if (!model.contains(needed[i])) continue;
    const CMakeTarget& target = model.at(needed[i]);
    if (target.type == "UTILITY" || target.has_generated_source) return true;
    for (const std::string& name : target.dependencies) add_once(needed, name);
  }
  return false;
}

Strings benchmark_targets(const fs::path& build_folder) {
  const CMakeTree tree(build_folder);
  if (const CMakeModel model = read_model(build_folder); !model.empty())
    return cmake_targets(model, tree);
  Strings targets;
  for (const LinkedProgram& program : tree.programs()) {
    if (std::ranges::any_of(program.libraries, is_google_benchmark) &&
        !foreign_folder(program.folder, build_folder, &tree) && !contains(targets, program.target))
      targets.push_back(program.target);
  }
  return targets;
}

}  // namespace benched
