#pragma once

#include <string>

#include "benched/os/process.h"
#include "benched/project/cmake_tree.h"

namespace benched {

struct CMakeProject {
  std::string name;
  std::string version;
};

/// The `project()` call in a folder's CMakeLists.txt. What it computes is taken from `tree`.
CMakeProject read_cmake_project(const fs::path& folder, const CMakeTree* tree);

/// The version of an installed pkg-config or CMake package. Throws when there is none.
std::string installed_version(const std::string& package, const CMakeTree* tree,
                              os::Launcher& launcher);

}  // namespace benched
