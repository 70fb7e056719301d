#pragma once

#include "benched/base/sink.h"
#include "benched/project/cmake_tree.h"

namespace benched {

/// The -D options that make a new build folder like this one, for the shell, by their names. They
/// leave out what only repeats a default, and what makes it a debug or a sanitizer build.
std::map<std::string, std::string> settings_of(const CMakeTree& tree, const fs::path& root,
                                               Sink& sink);

bool is_optimized_tree(const CMakeTree& tree);

}  // namespace benched
