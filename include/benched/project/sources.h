#pragma once

#include <string>
#include <vector>

#include "benched/config/config.h"
#include "benched/model/context.h"
#include "benched/os/git.h"

/// Which of a project's files are its sources, and a digest of them. Two runs with the same digest
/// measured the same code, whatever was committed in between.
namespace benched {

/// C, C++ or assembler: what a compiler reads, and so lists as a dependency.
bool is_compiled(const fs::path& file);

/// That, or a file of a build system.
bool is_code(const fs::path& file);

/// Whether a program, a library or an input is the project's, and not the system's: it lies in one
/// of the project's `folders`, or in a build folder.
bool is_projects_file(const fs::path& file, const std::vector<fs::path>& folders);

/// For a path from the top of a checkout. No build or benchmark is taken to depend on these.
bool is_documentation(const fs::path& file);

/// Of untracked files only sources outside build trees count: logs and results change no build.
bool has_uncommitted_changes(const os::Repository& repository, const Config& config);

/// Fills in the digests of the working tree.
void set_digests(Identity& identity, const os::Repository& repository, const Config& config);

std::string digest_of_commit(const os::Repository& repository, const std::string& hash,
                             const Config& config);

/// The files behind the digest of the checkout that `folder` lies in. Without git, the code in a
/// folder that has a config or a build file.
std::vector<fs::path> source_files(const fs::path& folder, const Config& config);

}  // namespace benched
