#pragma once

#include <functional>
#include <map>
#include <string>

#include "benched/os/git.h"

/// Git's own hashes of files, which say whether two trees are equal without reading them.
namespace benched::os {

/// By path from the top. A submodule is one entry.
using FileIds = std::map<std::string, std::string>;

FileIds file_ids_of_commit(const Repository& repository, const std::string& hash);

/// What a commit of all edits would hold, with those untracked files that are wanted. Their paths
/// are absolute.
FileIds file_ids_of_working_tree(const Repository& repository,
                                 const std::function<bool(const fs::path&)>& wants_untracked);

}  // namespace benched::os
