#include "benched/project/identity.h"

#include <algorithm>

#include "benched/base/error.h"
#include "benched/os/git_history.h"
#include "benched/os/secrets.h"
#include "benched/project/sources.h"
#include "project_version.h"

namespace benched {
namespace {

/// CI checks out a commit, not a branch.
std::string branch_from_ci() {
  for (const char* name :
       {"GITHUB_HEAD_REF", "CI_MERGE_REQUEST_SOURCE_BRANCH_NAME", "CI_COMMIT_BRANCH"}) {
    if (const auto branch = os::variable(name)) return *branch;
  }
  constexpr std::string_view prefix = "refs/heads/";
  if (const auto reference = os::variable("GITHUB_REF")) {
    return reference->starts_with(prefix) ? reference->substr(prefix.size()) : "";
  }
  if (os::variable("GITHUB_REF_TYPE") == "tag" || os::variable("CI_COMMIT_TAG")) return {};
  return os::variable("GITHUB_REF_NAME").value_or(os::variable("CI_COMMIT_REF_NAME").value_or(""));
}

std::string name_in(const std::string& location) {
  const std::string last = location.substr(location.find_last_of("/:") + 1);
  return last.ends_with(".git") ? last.substr(0, last.size() - 4) : last;
}

void read_checkout(const os::Repository& repository, const Config& config, Identity& identity) {
  identity.repository = repository.remote_url();
  // The same in every clone and worktree, or their runs would not be comparable.
  identity.name = name_in(identity.repository);
  if (identity.name.empty()) identity.name = name_in(repository.main_working_tree());
  identity.branch = repository.branch();
  if (const auto head = repository.find_commit("HEAD")) set_commit(identity, *head, repository);
  identity.version = repository.describe();
  identity.dirty = has_uncommitted_changes(repository, config);
  set_digests(identity, repository, config);
}

Identity detect(const fs::path& folder, const Config& config, const CMakeTree* tree, Sink& sink) {
  Identity identity{.name = folder.filename()};
  try {
    if (const auto repository = os::Repository::discover(folder)) {
      read_checkout(*repository, config, identity);
    }
  } catch (const Error& error) {
    sink.warn(fmt::format("{}; --subject-revision can name the commit", error.what()));
  }
  if (identity.branch.empty() && os::checkout_root(folder) == os::checkout_root(config.root)) {
    identity.branch = branch_from_ci();
  }
  const CMakeProject project = read_cmake_project(folder, tree);
  if (!project.name.empty()) identity.name = project.name;
  if (!project.version.empty()) identity.version = project.version;
  return identity;
}

void override_revision(Identity& identity, const std::string& revision, const fs::path& folder) {
  // Only a checkout that gave a commit can be asked for another.
  const auto repository =
      identity.revision.empty() ? std::nullopt : os::Repository::discover(folder);
  const auto commit = repository ? repository->find_commit(revision) : std::nullopt;
  // The working tree says nothing of any other commit.
  if (!commit || commit->hash != identity.revision)
    identity.source_digest = identity.digest_with_untracked = "";
  identity.revision = revision;
  identity.commit_date.reset();
  identity.commit_subject.clear();
  identity.accepts.clear();
  if (commit && repository) set_commit(identity, *commit, *repository);
}

}  // namespace

void set_commit(Identity& identity, const os::Commit& commit, const os::Repository& repository) {
  set_commit(identity, commit);
  identity.accepts = os::recent_trailers(repository, commit.hash, os::accept_trailer);
}

void set_commit(Identity& identity, const os::Commit& commit) {
  identity.revision = commit.hash;
  identity.commit_date = commit.date;
  identity.commit_subject = commit.subject_line;
}

void set_clean_commit(Identity& identity, const os::Commit& commit,
                      const os::Repository& repository, const Config& config) {
  set_commit(identity, commit, repository);
  identity.dirty = false;
  identity.source_digest = digest_of_commit(repository, commit.hash, config);
  identity.digest_with_untracked.clear();
}

std::string version_in(const fs::path& folder) {
  const std::string version = read_cmake_project(folder, nullptr).version;
  const auto repository = version.empty() ? os::Repository::discover(folder) : std::nullopt;
  return repository ? repository->describe() : version;
}

Identities identify_project(const Config& config, const CMakeTree* tree, os::Launcher& launcher,
                            Sink& sink) {
  const Identity project = detect(config.root, config, tree, sink);
  const auto identify = [&](const IdentityConfig& wanted) {
    Identity identity =
        wanted.distribution.empty() ? project : Identity{.name = wanted.distribution};
    if (!wanted.path.empty()) {
      if (!os::is_folder(wanted.path)) {
        throw input_error("the checkout {} is not a folder", os::display_path(wanted.path));
      }
      identity = detect(wanted.path, config, tree, sink);
    }
    if (!wanted.name.empty()) identity.name = wanted.name;
    if (!wanted.repository.empty())
      identity.repository = os::without_credentials(wanted.repository);
    if (!wanted.branch.empty()) identity.branch = wanted.branch;
    if (wanted.dirty) identity.dirty = wanted.dirty;
    if (!wanted.revision.empty()) {
      override_revision(identity, wanted.revision, config.folder_of(wanted));
    }
    if (!wanted.version.empty()) {
      identity.version = wanted.version;
    } else if (!wanted.distribution.empty()) {
      identity.version = installed_version(wanted.distribution, tree, launcher);
    }
    identity.labels = wanted.labels;
    return identity;
  };
  return {identify(config.suite), identify(config.subject)};
}

}  // namespace benched
