#pragma once

#include <vector>

#include "benched/base/sink.h"
#include "benched/config/config.h"
#include "benched/model/context.h"
#include "benched/os/git.h"
#include "benched/os/process.h"
#include "benched/project/cmake_tree.h"

/// Finds the name, version and commit of the suite and of the subject.
namespace benched {

struct Identities {
  Identity suite;
  Identity subject;
};

/// From git, CMake and the CI's variables, with the config's overrides on top. `tree` is the build
/// tree of the benchmarks, or null.
Identities identify_project(const Config& config, const CMakeTree* tree, os::Launcher& launcher,
                            Sink& sink);

void set_commit(Identity& identity, const os::Commit& commit);
/// The same, with the slowdowns that it and the commits just before it accept.
void set_commit(Identity& identity, const os::Commit& commit, const os::Repository& repository);

/// For code that was checked out from that commit.
void set_clean_commit(Identity& identity, const os::Commit& commit,
                      const os::Repository& repository, const Config& config);

/// What its CMake project says, or else its nearest tag.
std::string version_in(const fs::path& folder);

}  // namespace benched
