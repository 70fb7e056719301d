#pragma once

#include <functional>
#include <map>

#include "benched/checkout/mirrors.h"

/// Has the git program check a commit or a working tree out into a folder of benched's, with its
/// attributes, filters and submodules. The repository that it comes from is only read.
namespace benched {

/// One repository's part of a checkout.
struct SourceTree {
  os::Repository repository;
  /// Nothing for its working tree.
  std::optional<std::string> commit;
  /// For a mirror: its address, with the credentials that its config lacks.
  std::string url;
  /// Both take a whole path in the repository's working tree, and may be null.
  std::function<bool(const fs::path&)> wants_submodule;
  std::function<bool(const fs::path&)> wants_untracked;
};

struct CheckedOut {
  /// Git's mode and hash of each, by its whole path.
  std::map<fs::path, std::string> files;
  /// The top, and each submodule's.
  std::vector<fs::path> tops;
};

/// Files that are right already keep their times, and those that git never knew stay.
void check_out(const SourceTree& tree, const fs::path& folder, Mirrors& mirrors,
               CheckedOut& result);

}  // namespace benched
