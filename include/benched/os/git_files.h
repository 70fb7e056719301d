#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "benched/os/git.h"

/// Reads out the files of a commit or of a working tree, changing nothing in the repository.
namespace benched::os {

enum class FileKind { plain, executable, link };

struct SourceReader {
  /// The path is relative to the top. A link's content is its target.
  std::function<void(const fs::path& path, FileKind kind, std::string_view content)> take;
  /// Whether an untracked file that is not ignored belongs to the sources. The path is absolute.
  std::function<bool(const fs::path& path)> wants_untracked;
  /// Gives a repository with the objects at `url`, for a submodule commit that is not at hand.
  std::function<Repository(const std::string& url, const std::string& commit)> fetch;
};

/// Both include submodules, at any depth.
void read_commit(const Repository& repository, const std::string& hash, const SourceReader& reader);
void read_working_tree(const Repository& repository, const SourceReader& reader);

/// Makes `folder` look like a checkout of `hash` to a build that asks git for its version. It
/// borrows the objects and copies the tags.
void imitate_checkout(const Repository& repository, const std::string& hash,
                      const fs::path& folder);

}  // namespace benched::os
