#pragma once

#include <optional>

#include "benched/project/cmake_tree.h"

/// Tells a project's own benchmarks from those of the projects that it holds.
namespace benched {

/// The folder of another project that `folder` lies in, below `top`: a submodule, a vendored
/// library, or what a build makes of one.
std::optional<fs::path> foreign_folder(const fs::path& folder, const fs::path& top,
                                       const CMakeTree* tree);

/// Those of a configured CMake or Meson folder that link Google Benchmark.
Strings benchmark_targets(const fs::path& build_folder);

}  // namespace benched
