#pragma once

#include <string>

namespace benched {

struct BuildSteps {
  /// Empty unless the command is one step of CMake or Meson that configures, `&&`, and one that
  /// builds.
  std::string configure;
  std::string build;
  /// The one that `build` names, if it does.
  std::string folder;
};

BuildSteps split_build_command(const std::string& command);

}  // namespace benched
