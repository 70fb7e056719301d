#pragma once

#include <vector>

#include "benched/base/sink.h"
#include "benched/project/toolchain.h"

/// Finds the benchmark executables in a project's build folders.
namespace benched {

/// The benchmark executables among files, globs and folders, sorted and each once. A file that is
/// named outright is taken on trust, so that it may be a wrapper script. Throws for a missing path.
std::vector<fs::path> find_executables(const std::vector<fs::path>& paths, Sink& sink);

/// Ids hold only the file's name, so of several with one name the only optimized one stays. Throws
/// when there is no such one.
std::vector<fs::path> one_of_each_name(const std::vector<fs::path>& files, Toolchains& toolchains,
                                       Sink& sink);

}  // namespace benched
