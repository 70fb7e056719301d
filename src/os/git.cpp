#include "benched/os/git.h"

#include "benched/base/error.h"
#include "benched/base/log.h"
#include "benched/os/git_program.h"
#include "benched/os/secrets.h"
#include "git_access.h"

namespace benched::os {
namespace {

/// Not resolved, so that a branch without commits has its name too.
std::string target_of(GitAccess& access, const std::string& name, const std::string& prefix) {
  const std::string target = access.symbolic_target(name);
  return target.starts_with(prefix) ? target.substr(prefix.size()) : "";
}

std::shared_ptr<GitAccess> open_somehow(const fs::path& path) {
  try {
    return open_with_libgit2(path);
  } catch (const Error& error) {
    if (!Git::is_installed()) throw input_error("{}; install the git program", error.what());
    log_debug("asking the git program about {}, since libgit2 says: {}", path.string(),
              error.what());
    return open_with_program(path);
  }
}

}  // namespace

std::optional<Repository> Repository::discover(const fs::path& folder) {
  const auto root = checkout_root(folder);
  if (!root) return std::nullopt;
  Repository found = open(*root);
  if (found.working_tree().empty()) return std::nullopt;
  return found;
}

Repository Repository::open(const fs::path& path) {
  Repository found;
  found.access_ = at_place("cannot read the git repository in " + path.string(),
                           [&] { return open_somehow(path); });
  return found;
}

fs::path Repository::git_folder() const { return access_->git_folder; }

fs::path Repository::common_folder() const { return access_->common_folder; }

bool Repository::is_shallow() const { return os::exists(common_folder() / "shallow"); }

bool Repository::is_trusted() const {
  const fs::path top = working_tree().empty() ? git_folder() : working_tree();
  std::optional<bool>& answer = access_->is_trusted;
  if (!answer) answer = reason_to_distrust(top, common_folder()).empty();
  return *answer;
}

fs::path Repository::working_tree() const { return access_->working_tree; }

fs::path Repository::main_working_tree() const {
  const fs::path common = common_folder();
  return common.filename() == ".git" ? common.parent_path() : common;
}

std::optional<Commit> Repository::find_commit(const std::string& revision) const {
  return access_->find_commit(revision);
}

std::optional<Commit> Repository::find_here_or_at_origin(const std::string& revision) const {
  const auto found = find_commit(revision);
  return found ? found : find_commit("origin/" + revision);
}

std::string Repository::branch() const { return target_of(*access_, "HEAD", "refs/heads/"); }

std::string Repository::default_branch() const {
  const std::string remote = "refs/remotes/" + usual_remote() + "/";
  if (std::string named = target_of(*access_, remote + "HEAD", remote); !named.empty())
    return named;
  for (const std::string name : {"main", "master"}) {
    if (find_commit("refs/heads/" + name) || find_commit(remote + name)) return name;
  }
  return branch();
}

std::string Repository::describe() const { return access_->describe(); }

Strings Repository::remotes() const { return access_->remotes(); }

std::string Repository::usual_remote() const {
  const Strings names = remotes();
  if (names.empty()) return {};
  return contains(names, "origin") ? "origin" : names.front();
}

std::string Repository::remote_url() const {
  const std::string name = usual_remote();
  return name.empty() ? "" : without_credentials(access_->remote_url(name));
}

std::vector<ChangedFile> Repository::changed_files() const {
  return access_to_files(*this)->changed_files();
}

std::optional<fs::path> checkout_root(const fs::path& folder) {
  for (const fs::path& candidate : ancestors(folder)) {
    if (os::exists(candidate / ".git")) return candidate;
  }
  return std::nullopt;
}

}  // namespace benched::os
