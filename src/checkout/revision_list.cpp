#include "benched/checkout/revision_list.h"

#include <algorithm>

#include "benched/base/error.h"
#include "benched/os/git_history.h"

namespace benched {
namespace {

std::string branch_named(const os::Repository& repository, const std::string& text) {
  if (text == "HEAD") return repository.branch();
  const std::string name = text.starts_with("origin/") ? text.substr(text.find('/') + 1) : text;
  const bool is_branch = repository.find_commit("refs/heads/" + name) ||
                         repository.find_commit("refs/remotes/origin/" + name);
  return is_branch ? name.substr(0, name.find_first_of("~^@")) : "";
}

/// By first parents, since the commits inside a merged branch were never the project's state.
Strings range_of(Revisions& revisions, const std::string& from, const std::string& to) {
  const std::string tip = revisions.commit(to).hash;
  os::Ancestry own = os::ancestry_of(revisions.repository(), {tip});
  if (!from.empty()) {
    for (const auto& [hash, ancestor] :
         os::ancestry_of(revisions.repository(), {revisions.commit(from).hash}))
      own.erase(hash);
  }
  Strings hashes;
  for (auto next = own.find(tip); next != own.end();) {
    hashes.push_back(next->first);
    next = next->second.parents.empty() ? own.end() : own.find(next->second.parents.front());
  }
  if (hashes.empty()) throw input_error("{} has no commit that {} lacks; write OLD..NEW", to, from);
  return hashes;
}

Strings tagged(const os::Repository& repository, const std::string& glob) {
  Strings hashes;
  for (const std::string& name : os::tag_names(repository)) {
    const auto commit =
        glob_match(glob, name) ? repository.find_commit("refs/tags/" + name) : std::nullopt;
    if (commit) hashes.push_back(commit->hash);
  }
  if (hashes.empty()) throw input_error("no tag matches '{}'; `git tag` lists them", glob);
  return hashes;
}

/// The branch of each, by hash.
void add_revisions(Revisions& revisions, const std::string& text,
                   std::map<std::string, std::string>& branches) {
  constexpr std::string_view tags = "tags:";
  const std::size_t dots = text.find("..");
  if (text.starts_with(tags)) {
    for (const std::string& hash : tagged(revisions.repository(), text.substr(tags.size())))
      branches.emplace(hash, "");
  } else if (dots == std::string::npos) {
    branches.emplace(revisions.commit(text).hash, branch_named(revisions.repository(), text));
  } else if (has_substring(text, "...")) {
    throw input_error("'{}' has three dots; write OLD..NEW", text);
  } else {
    const std::string to = dots + 2 == text.size() ? "HEAD" : text.substr(dots + 2);
    const std::string branch = branch_named(revisions.repository(), to);
    for (const std::string& hash : range_of(revisions, text.substr(0, dots), to))
      branches[hash] = branch;
  }
}

/// With both ends, or the newest where one is wanted.
std::vector<PastCommit> spread(const std::vector<PastCommit>& all, std::size_t steps) {
  if (steps >= all.size()) return all;
  if (steps == 1) return {all.back()};
  std::vector<PastCommit> some;
  some.reserve(steps);
  for (std::size_t i = 0; i < steps; ++i)
    some.push_back(all[(i * (all.size() - 1) + (steps - 1) / 2) / (steps - 1)]);
  return some;
}

}  // namespace

std::vector<PastCommit> list_revisions(Revisions& revisions, const Strings& texts,
                                       std::optional<std::int64_t> steps) {
  std::map<std::string, std::string> branches;
  for (const std::string& text : texts)
    at_place("--revisions", [&] { add_revisions(revisions, text, branches); });
  Strings hashes;
  for (const auto& [hash, branch] : branches) hashes.push_back(hash);
  const os::Ancestry ancestry = os::ancestry_of(revisions.repository(), hashes);
  std::unordered_map<std::string, std::int64_t> depths;
  std::vector<PastCommit> commits;
  for (const std::string& hash : os::parents_first(ancestry, hashes)) {
    std::int64_t depth = 0;
    for (const std::string& parent : ancestry.at(hash).parents)
      depth = std::max(depth, depths[parent] + 1);
    depths[hash] = depth;
    if (branches.contains(hash)) commits.push_back({revisions.commit(hash), branches[hash], depth});
  }
  std::ranges::stable_sort(commits, {}, &PastCommit::depth);
  return spread(commits, steps.value_or(INT64_MAX));
}

}  // namespace benched
