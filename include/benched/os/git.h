#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "benched/base/hash.h"
#include "benched/base/time.h"
#include "benched/os/files.h"

/// Reads commits and the state of a checkout.
namespace benched::os {

struct Commit {
  std::string hash;
  Timestamp date;
  std::string subject_line;

  /// "1a2b3c4d Fix the parser"
  [[nodiscard]] std::string title() const { return short_hash(hash) + " " + subject_line; }
};

struct ChangedFile {
  fs::path path;
  bool is_untracked = false;
};

class GitAccess;

/// A git checkout, only ever read.
class Repository {
 public:
  /// The one that `folder` lies in, whoever owns it. Throws when there is one that cannot be read.
  static std::optional<Repository> discover(const fs::path& folder);

  /// Exactly this one: a working tree or a bare repository.
  static Repository open(const fs::path& path);

  /// For the other git code in this module.
  [[nodiscard]] const std::shared_ptr<GitAccess>& access() const { return access_; }
  /// Its own .git, and the one that it shares with other worktrees.
  [[nodiscard]] fs::path git_folder() const;
  [[nodiscard]] fs::path common_folder() const;
  [[nodiscard]] bool is_shallow() const;
  /// Whether the programs that its config names may run: it is this user's, or a `safe.directory`.
  [[nodiscard]] bool is_trusted() const;
  /// Empty for a bare repository.
  [[nodiscard]] fs::path working_tree() const;
  /// The working tree that linked worktrees were made from.
  [[nodiscard]] fs::path main_working_tree() const;
  /// Anything that `git rev-parse` takes.
  [[nodiscard]] std::optional<Commit> find_commit(const std::string& revision) const;
  /// The same, or else origin's branch of that name, which is all that a CI job's clone has.
  [[nodiscard]] std::optional<Commit> find_here_or_at_origin(const std::string& revision) const;
  /// Empty on a detached head.
  [[nodiscard]] std::string branch() const;
  /// The one that the usual remote's HEAD names, else main or master, else the current one.
  [[nodiscard]] std::string default_branch() const;
  /// As `git describe --tags`. Empty when no tag is in reach.
  [[nodiscard]] std::string describe() const;
  [[nodiscard]] std::vector<std::string> remotes() const;
  /// `origin`, or else the first. Empty when there is none.
  [[nodiscard]] std::string usual_remote() const;
  /// The usual remote's, without credentials.
  [[nodiscard]] std::string remote_url() const;
  /// What `git status` lists.
  [[nodiscard]] std::vector<ChangedFile> changed_files() const;

 private:
  std::shared_ptr<GitAccess> access_;
};

/// The top of the checkout that `folder` lies in. It costs far less than opening the repository.
std::optional<fs::path> checkout_root(const fs::path& folder);

}  // namespace benched::os
