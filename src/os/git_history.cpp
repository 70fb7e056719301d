#include "benched/os/git_history.h"

#include <map>
#include <set>

#include "git_handles.h"

namespace benched::os {
namespace {

struct Ancestor {
  git_time_t time = 0;
  Strings parents;
};
using Ancestry = std::map<std::string, Ancestor>;

/// The commit itself and all that it descends from.
Ancestry ancestry_of(const Repository& repository, const std::string& start) {
  Ancestry found;
  for (Strings open{start}; !open.empty();) {
    const std::string hash = std::move(open.back());
    open.pop_back();
    const auto commit = found.contains(hash) ? nullptr : lookup_commit(repository.handle(), hash);
    if (!commit) continue;
    Ancestor& ancestor = found[hash] = {git_commit_time(commit.get())};
    for (unsigned i = 0; i < git_commit_parentcount(commit.get()); ++i) {
      ancestor.parents.emplace_back(git_oid_tostr_s(git_commit_parent_id(commit.get(), i)));
      open.push_back(ancestor.parents.back());
    }
  }
  return found;
}

}  // namespace

std::optional<std::string> merge_base(const Repository& repository, const std::string& one,
                                      const std::string& other) {
  const Ancestry theirs = ancestry_of(repository, other);
  Ancestry common = ancestry_of(repository, one);
  std::erase_if(common, [&](const auto& entry) { return !theirs.contains(entry.first); });
  std::set<std::string> superseded;
  for (const auto& [hash, ancestor] : common)
    superseded.insert(ancestor.parents.begin(), ancestor.parents.end());
  std::erase_if(common, [&](const auto& entry) { return superseded.contains(entry.first); });
  if (common.empty()) return std::nullopt;
  return std::ranges::max_element(common, {}, [](const auto& entry) { return entry.second.time; })
      ->first;
}

Strings trailers_between(const Repository& repository, const std::string& base,
                         const std::string& head, const std::string& key) {
  const Ancestry known = ancestry_of(repository, base);
  Strings values;
  for (const auto& [hash, ancestor] : ancestry_of(repository, head)) {
    if (known.contains(hash)) continue;
    git_message_trailer_array trailers{};
    git_message_trailers(&trailers,
                         git_commit_message(lookup_commit(repository.handle(), hash).get()));
    for (std::size_t i = 0; i < trailers.count; ++i) {
      const git_message_trailer& trailer = trailers.trailers[i];
      if (to_lower(trailer.key) == to_lower(key)) values.push_back(trim(trailer.value));
    }
    git_message_trailer_array_free(&trailers);
  }
  return values;
}

}  // namespace benched::os
