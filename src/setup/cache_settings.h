#pragma once

#include "benched/project/cmake_tree.h"

namespace benched {

/// These give the -D options that make a new build folder like the user's, for the shell, by their
/// names. They leave out what makes it a debug or a sanitizer build, and secrets, with a warning.

/// CMake's own variables, and those that the project does not declare.
std::map<std::string, std::string> given_settings(const CMakeTree& tree, const fs::path& root,
                                                  Strings& warnings);

/// The options that have another value than in `defaults`, the cache of a new folder.
std::map<std::string, std::string> changed_settings(
    const CMakeTree& tree, const std::map<std::string, CacheEntry>& defaults, const fs::path& root,
    Strings& warnings);

bool is_optimized_tree(const CMakeTree& tree);

}  // namespace benched
