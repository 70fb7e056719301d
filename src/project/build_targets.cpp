#include "benched/project/build_targets.h"

#include <array>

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

}  // namespace

std::optional<fs::path> foreign_folder(const fs::path& folder, const fs::path& top,
                                       const CMakeTree* tree) {
  std::optional<fs::path> outermost;
  for (const fs::path& level : os::ancestors(folder)) {
    if (level == top || !os::is_within(level, top)) break;
    if (contains(vendor_names, to_lower(level.filename())) ||
        is_other_project(source_of(level, tree)))
      outermost = level;
  }
  return outermost;
}

Strings benchmark_targets(const fs::path& build_folder) {
  const CMakeTree tree(build_folder);
  Strings targets;
  for (const LinkedProgram& program : tree.programs()) {
    if (std::ranges::any_of(program.libraries, is_google_benchmark) &&
        !foreign_folder(program.folder, build_folder, &tree) && !contains(targets, program.target))
      targets.push_back(program.target);
  }
  return targets;
}

}  // namespace benched
