#pragma once

#include <optional>

#include "benched/project/cmake_model.h"
#include "benched/project/cmake_tree.h"

/// Tells a project's own benchmarks from those of the projects that it holds.
namespace benched {

/// Such as third_party.
bool is_vendor_name(const std::string& folder);

/// The folder of another project that `folder` lies in, below `top`: a submodule, a vendored
/// library, or what a build makes of one.
std::optional<fs::path> foreign_folder(const fs::path& folder, const fs::path& top,
                                       const CMakeTree* tree);

/// The project's own executables that link Google Benchmark.
CMakeModel benchmarks_among(const CMakeModel& model, const CMakeTree& tree);

/// What to build in a configured CMake or Meson folder: those, and the modules that they may open.
Strings benchmark_targets(const fs::path& build_folder);

/// Whether building them there runs more than compilers and linkers. Such a step may read a file
/// that its author has not declared. Nothing where the build system does not tell.
std::optional<bool> has_custom_steps(const fs::path& build_folder, bool builds_all);

}  // namespace benched
