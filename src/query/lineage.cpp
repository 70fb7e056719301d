#include "lineage.h"

#include "benched/base/log.h"
#include "benched/os/git_history.h"

namespace benched {
namespace {

/// The one that has the other's commits. After a force push neither has, and the newer counts.
os::Commit leading(const os::Commit& one, const os::Commit& other,
                   const os::Repository& repository) {
  const auto holds = [&](const os::Commit& tip, const os::Commit& commit) {
    return os::ancestry_of(repository, {tip.hash}, commit.date).contains(commit.hash);
  };
  if (holds(one, other)) return one;
  return holds(other, one) || other.date > one.date ? other : one;
}

}  // namespace

std::vector<os::Repository> repositories_in(const std::vector<fs::path>& checkouts) {
  std::vector<os::Repository> repositories;
  for (const fs::path& checkout : checkouts) {
    try {
      if (auto repository = os::Repository::discover(checkout)) repositories.push_back(*repository);
    } catch (const Error& error) {
      log_debug("nothing is looked up in git: {}", error.what());
    }
  }
  return repositories;
}

Lineage::Lineage(os::Repository repository, const Strings& tips, Timestamp since)
    : repository_(std::move(repository)) {
  for (std::string& hash : os::parents_first(os::ancestry_of(repository_, tips, since), tips))
    ranks_.emplace(std::move(hash), ranks_.size());
}

std::optional<Lineage> Lineage::of_branch(const std::string& branch,
                                          const std::vector<fs::path>& checkouts, Timestamp since) {
  for (const os::Repository& repository : repositories_in(checkouts)) {
    auto tip = repository.find_commit("refs/heads/" + branch);
    if (const auto remote = repository.find_commit("refs/remotes/origin/" + branch))
      tip = tip ? leading(*tip, *remote, repository) : remote;
    if (!tip) continue;
    Strings tips{tip->hash};
    // CI checks a branch's newest commit, or a test merge of it, out without moving the branch.
    if (const auto head = repository.find_commit("HEAD"); head && repository.branch().empty())
      tips.push_back(head->hash);
    return Lineage(repository, tips, since);
  }
  return std::nullopt;
}

std::optional<Lineage> Lineage::of_commit(const std::string& revision,
                                          const std::vector<fs::path>& checkouts, Timestamp since) {
  if (revision.empty()) return std::nullopt;
  for (const os::Repository& repository : repositories_in(checkouts)) {
    if (const auto commit = repository.find_commit(revision))
      return Lineage(repository, {commit->hash}, since);
  }
  return std::nullopt;
}

std::optional<os::Commit> Lineage::commit_of(const RunHeader& run) const {
  for (const Identity* code : {&run.subject, &run.suite}) {
    if (auto commit =
            code->revision.empty() ? std::nullopt : repository_.find_commit(code->revision))
      return commit;
  }
  return std::nullopt;
}

std::optional<std::size_t> Lineage::rank_of(const RunHeader& run) const {
  auto found = ranks_.find(run.code().revision);
  if (found == ranks_.end()) found = ranks_.find(commit_of(run).value_or(os::Commit{}).hash);
  return found != ranks_.end() ? std::optional(found->second) : std::nullopt;
}

}  // namespace benched
