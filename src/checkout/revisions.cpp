#include "benched/checkout/revisions.h"

#include <algorithm>

#include "benched/base/error.h"
#include "benched/base/log.h"
#include "benched/os/git_history.h"
#include "benched/os/git_program.h"

namespace benched {

void Revisions::allow_fetch(os::Launcher& launcher, Sink& sink) {
  launcher_ = &launcher;
  sink_ = &sink;
}

std::string Revisions::place() const {
  return os::is_within(fs::current_path(), folder_) ? "here" : "in " + os::display_path(folder_);
}

const os::Repository& Revisions::repository() {
  if (!repository_) repository_ = os::Repository::discover(folder_);
  if (repository_) return *repository_;
  throw input_error("past commits are built from git, and {} is in no repository",
                    folder_.string());
}

bool Revisions::are_of(const IdentityConfig& identity, const Config& config) const {
  return identity.distribution.empty() &&
         os::checkout_root(config.folder_of(identity)) == os::checkout_root(folder_);
}

std::optional<os::Commit> Revisions::find(const std::string& text) {
  if (!has_repository()) return std::nullopt;
  std::optional<os::Commit> found = repository().find_here_or_at_origin(text);
  if (!found && launcher_ != nullptr) found = fetch(text);
  if (found && found->hash != text)
    log_debug("the revision '{}' is {} in {}", text, found->title(), folder_.string());
  return found;
}

os::Commit Revisions::commit(const std::string& text) {
  if (text.empty()) throw input_error("a revision is empty; is a variable unset?");
  if (auto found = find(text)) return *found;
  const os::Repository& searched = repository();
  throw input_error("'{}' is not a git revision of {}{}", text, searched.working_tree().string(),
                    os::shallow_advice(searched));
}

bool Revisions::is_branch(const std::string& text) {
  if (!has_repository() || text == "HEAD" || text.find_first_of("~^@:") != std::string::npos ||
      text.starts_with('.') || text.starts_with('/')) {
    return false;
  }
  return std::ranges::any_of(Strings{"refs/heads/", "refs/remotes/", "refs/remotes/origin/"},
                             [&](const std::string& prefix) {
                               return repository()
                                   .find_commit(text.starts_with(prefix) ? text : prefix + text)
                                   .has_value();
                             });
}

std::optional<std::string> Revisions::merge_base(const std::string& one, const std::string& other) {
  const auto base = os::merge_base(repository(), one, other);
  return !base && deepen() ? os::merge_base(repository(), one, other) : base;
}

void Revisions::fetch_from_origin(Strings arguments) {
  arguments.insert(arguments.begin(), {"fetch", "--quiet", "--no-tags", "--no-recurse-submodules"});
  os::Git(*launcher_, folder_).run(arguments);
  repository_.reset();
}

bool Revisions::deepen() {
  if (launcher_ == nullptr || !repository().is_shallow()) return false;
  sink_->note("fetching the history of this shallow clone");
  fetch_from_origin({"--unshallow", "origin"});
  return true;
}

/// Only remote-tracking names are written, never a branch of the user's.
std::optional<os::Commit> Revisions::fetch(const std::string& text) {
  deepen();
  if (auto found = repository().find_here_or_at_origin(text)) return found;
  const std::size_t suffix = std::min(text.find_first_of("~^"), text.size());
  std::string name = text.substr(0, suffix);
  if (name.starts_with("origin/")) name.erase(0, name.find('/') + 1);
  sink_->note(fmt::format("fetching {} from origin", name));
  try {
    fetch_from_origin({"origin", fmt::format("+refs/heads/{0}:refs/remotes/origin/{0}", name)});
    return repository().find_here_or_at_origin(text);
  } catch (const Error& error) {
    log_debug("{} is no branch of origin: {}", name, error.what());
    // A tag or a hash must not come to look like a branch, which would mean its merge base.
    fetch_from_origin({"--", "origin", name});
    return repository().find_commit("FETCH_HEAD" + text.substr(suffix));
  }
}

}  // namespace benched
