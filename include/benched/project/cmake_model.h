#pragma once

#include <map>
#include <set>

#include "benched/base/text.h"
#include "benched/os/files.h"

/// The targets of a CMake build folder, from CMake's File API.
namespace benched {

struct CMakeTarget {
  /// As CMake has it: EXECUTABLE, MODULE_LIBRARY, UTILITY and so on.
  std::string type;
  /// What it makes, from the top of the build folder.
  fs::path file;
  /// The build folder of the directory that declares it.
  fs::path folder;
  /// The file name of each library on its link line, or its -l option.
  std::set<std::string> libraries;
  std::set<std::string> source_names;
  /// The targets that are built before it.
  Strings dependencies;
  std::string defines;
  bool has_generated_source = false;
};

/// By name.
using CMakeModel = std::map<std::string, CMakeTarget>;

/// Has the next configure step in that folder describe its targets.
void request_model(const fs::path& build_folder);

/// Empty where no configure step has answered.
CMakeModel read_model(const fs::path& build_folder);

}  // namespace benched
