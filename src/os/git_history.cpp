#include "benched/os/git_history.h"

#include <queue>
#include <ranges>
#include <unordered_set>

#include "git_access.h"

namespace benched::os {
namespace {

/// How many commits in a row may carry too early a date.
constexpr int most_misdated = 1000;

}  // namespace

Ancestry ancestry_of(const Repository& repository, const Strings& tips, Timestamp since) {
  Ancestry found;
  std::priority_queue<std::pair<Timestamp, std::string>> open;
  const auto reach = [&](const std::string& hash) {
    auto ancestor = found.contains(hash) ? std::nullopt : repository.access()->ancestor(hash);
    if (!ancestor) return;
    open.emplace(ancestor->date, hash);
    found[hash] = std::move(*ancestor);
  };
  for (const std::string& tip : tips) reach(tip);
  for (int too_old = 0; !open.empty() && too_old < most_misdated;) {
    const auto [date, hash] = open.top();
    open.pop();
    too_old = date < since ? too_old + 1 : 0;
    for (const std::string& parent : found.at(hash).parents) reach(parent);
  }
  return found;
}

Strings parents_first(const Ancestry& ancestry, const Strings& tips) {
  Strings order;
  std::unordered_set<std::string> seen;
  // A commit goes back on the stack, as ready, beneath its parents.
  std::vector<std::pair<std::string, bool>> open;
  for (const std::string& tip : std::views::reverse(tips)) open.emplace_back(tip, false);
  while (!open.empty()) {
    auto [hash, is_ready] = std::move(open.back());
    open.pop_back();
    if (is_ready) {
      order.push_back(std::move(hash));
    } else if (ancestry.contains(hash) && seen.insert(hash).second) {
      open.emplace_back(hash, true);
      for (const std::string& parent : std::views::reverse(ancestry.at(hash).parents))
        open.emplace_back(parent, false);
    }
  }
  return order;
}

Strings commits_between(const Repository& repository, const std::string& base,
                        const std::string& head) {
  Ancestry own = ancestry_of(repository, {head});
  for (const auto& [hash, ancestor] : ancestry_of(repository, {base})) own.erase(hash);
  return parents_first(own, {head});
}

std::optional<std::string> merge_base(const Repository& repository, const std::string& one,
                                      const std::string& other) {
  const Ancestry theirs = ancestry_of(repository, {other});
  Ancestry common = ancestry_of(repository, {one});
  std::erase_if(common, [&](const auto& entry) { return !theirs.contains(entry.first); });
  std::unordered_set<std::string> superseded;
  for (const auto& [hash, ancestor] : common)
    superseded.insert(ancestor.parents.begin(), ancestor.parents.end());
  std::erase_if(common, [&](const auto& entry) { return superseded.contains(entry.first); });
  if (common.empty()) return std::nullopt;
  return std::ranges::max_element(
             common, {}, [](const auto& entry) { return std::tie(entry.second.date, entry.first); })
      ->first;
}

Strings trailers_of(const Repository& repository, const std::string& commit,
                    const std::string& key) {
  // On any line, since a squash merge puts each commit's trailers in the middle of its message.
  Strings values;
  for (const std::string& whole : split_lines(repository.access()->message(commit))) {
    const std::string line = trim(whole);
    if (to_lower(line).starts_with(to_lower(key) + ":"))
      values.push_back(trim(line.substr(key.size() + 1)));
  }
  return values;
}

std::map<std::string, std::string> recent_trailers(const Repository& repository,
                                                   const std::string& commit,
                                                   const std::string& key) {
  constexpr std::size_t most_commits = 50;
  std::map<std::string, std::string> found;
  Strings hashes{commit};
  for (std::size_t i = 0; i < std::min(hashes.size(), most_commits); ++i) {
    const auto ancestor = repository.access()->ancestor(hashes[i]);
    if (!ancestor) continue;
    if (const Strings values = trailers_of(repository, hashes[i], key); !values.empty())
      found[hashes[i]] = join(values, "\n");
    for (const std::string& parent : ancestor->parents) {
      if (!contains(hashes, parent)) hashes.push_back(parent);
    }
  }
  return found;
}

Strings trailers_between(const Repository& repository, const std::string& base,
                         const std::string& head, const std::string& key) {
  Strings values;
  for (const std::string& hash : commits_between(repository, base, head))
    std::ranges::move(trailers_of(repository, hash, key), std::back_inserter(values));
  return values;
}

std::string shallow_advice(const Repository& repository) {
  return repository.is_shallow() ? "; this clone is shallow, so run `git fetch --unshallow`" : "";
}

Strings tag_names(const Repository& repository) { return repository.access()->tag_names(); }

}  // namespace benched::os
