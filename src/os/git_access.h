#pragma once

#include "benched/os/git_branch.h"
#include "benched/os/git_history.h"

namespace benched::os {

/// All that benched asks of a repository. libgit2 answers where it can, since it is quick and
/// always there. The git program answers for the formats that libgit2 cannot open.
class GitAccess {
 public:
  GitAccess() = default;
  GitAccess(const GitAccess&) = delete;
  GitAccess& operator=(const GitAccess&) = delete;
  virtual ~GitAccess() = default;

  virtual std::optional<Commit> find_commit(const std::string& revision) = 0;
  /// Nothing beyond the edge of a shallow clone.
  virtual std::optional<Ancestor> ancestor(const std::string& hash) = 0;
  virtual std::string message(const std::string& hash) = 0;
  virtual std::string describe() = 0;

  /// Each is empty where there is none.
  virtual std::string symbolic_target(const std::string& reference) = 0;
  virtual std::string tip_of(const std::string& reference) = 0;
  virtual std::string upstream_remote(const std::string& branch) = 0;
  virtual std::string remote_url(const std::string& remote) = 0;
  virtual Strings remotes() = 0;
  virtual Strings tag_names() = 0;
  virtual bool is_checked_out(const std::string& branch) = 0;

  /// Its files and submodules at any depth, or else all of its top level.
  virtual Tree tree_of(const std::string& commit, bool is_recursive) = 0;
  virtual std::vector<ChangedFile> changed_files() = 0;
  /// The ids that these regular files of the working tree would get in a commit.
  virtual Strings hash_files(const Strings& names) = 0;
  virtual std::string hash_text(const std::string& content) = 0;

  virtual bool has_object(const std::string& hash) = 0;
  virtual std::string read_blob(const std::string& hash) = 0;
  virtual std::string write_blob(std::string_view content) = 0;
  virtual std::string write_commit(const Tree& tree, const Strings& parents,
                                   const std::string& message) = 0;
  virtual bool move_reference(const std::string& reference, const std::string& from,
                              const std::string& to) = 0;

  fs::path git_folder;
  fs::path common_folder;
  fs::path working_tree;
  std::optional<bool> is_trusted;
};

/// A CI job seldom has a name configured.
inline constexpr const char* stand_in_name = "benched";
inline constexpr const char* stand_in_email = "benched@localhost";
inline constexpr int longest_lock_seconds = 10;

/// Both throw when they cannot read it.
std::shared_ptr<GitAccess> open_with_libgit2(const fs::path& path);
std::shared_ptr<GitAccess> open_with_program(const fs::path& path);

/// Why git refuses the repository there, if it belongs to another user. Empty where it does not.
std::string reason_to_distrust(const fs::path& top, const fs::path& git_folder);

/// For its working tree. Only the program runs filters such as Git LFS, and reads every index.
std::shared_ptr<GitAccess> access_to_files(const Repository& repository);

}  // namespace benched::os
