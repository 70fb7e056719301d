#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "benched/base/text.h"
#include "benched/os/git.h"

/// Commits to a branch without a checkout. The index and the working tree are never touched.
namespace benched::os {

struct TreeEntry {
  std::string hash;
  /// As git writes it, in octal.
  unsigned mode = 0100644;

  [[nodiscard]] bool is_file() const { return (mode & 0170000) == 0100000; }
  [[nodiscard]] bool is_folder() const { return mode == 0040000; }
  bool operator==(const TreeEntry&) const = default;
};

/// The top level of a commit, by name.
using Tree = std::map<std::string, TreeEntry>;

bool is_branch_name(const std::string& name);
bool is_checked_out(const Repository& repository, const std::string& branch);

/// The branch's own remote, or `origin`, or else the first. Empty when there is none.
std::string remote_for(const Repository& repository, const std::string& branch);

/// The hash that a full name such as refs/heads/main stands for. Empty when there is none.
std::string tip_of(const Repository& repository, const std::string& reference);

/// Empty for an empty hash.
Tree tree_of(const Repository& repository, const std::string& commit);

/// A partial clone lacks some.
bool has_object(const Repository& repository, const std::string& hash);
std::string read_blob(const Repository& repository, const std::string& hash);

/// Both return a hash.
std::string write_blob(const Repository& repository, std::string_view content);
std::string write_commit(const Repository& repository, const Tree& tree, const Strings& parents,
                         const std::string& message);

/// Returns false, and does nothing, unless it is still at `from`. Waits for another writer.
bool move_reference(const Repository& repository, const std::string& reference,
                    const std::string& from, const std::string& to);

}  // namespace benched::os
