#pragma once

#include <map>

#include "benched/model/context.h"
#include "benched/os/process.h"
#include "benched/project/cmake_tree.h"

/// The compiler and flags behind an executable, from its build folder or its own bytes.
namespace benched {

/// Finds out how executables were built, reading each build tree once.
class Toolchains {
 public:
  /// From its CMake build tree, and otherwise from the file's own notes and debug information.
  Executable describe(const fs::path& file);

  /// Null outside a build tree.
  const CMakeTree* tree_of(const fs::path& file);

  /// For releases before 1.8.4, whose output does not tell. Empty when nothing else does either.
  std::string library_version(os::Launcher& launcher, const os::Process& process);

 private:
  std::map<fs::path, CMakeTree> trees_;
};

}  // namespace benched
