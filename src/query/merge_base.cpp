#include "merge_base.h"

#include <deque>

#include "benched/base/error.h"
#include "benched/base/hash.h"
#include "benched/os/git_history.h"
#include "meanings.h"

namespace benched {
namespace {

std::map<std::string, std::size_t> distances_from(const os::Repository& repository,
                                                  const std::string& start) {
  const os::Ancestry ancestry = os::ancestry_of(repository, {start});
  std::map<std::string, std::size_t> distances{{start, 0}};
  for (std::deque<std::string> open{start}; !open.empty(); open.pop_front()) {
    for (const std::string& parent : ancestry.at(open.front()).parents) {
      if (ancestry.contains(parent) &&
          distances.emplace(parent, distances[open.front()] + 1).second)
        open.push_back(parent);
    }
  }
  return distances;
}

}  // namespace

MergeBase::MergeBase(const std::string& branch, const std::vector<fs::path>& checkouts,
                     const Run* head) {
  if (branch.empty()) throw input_error("merge-base: needs a branch, as in merge-base:main");
  const std::string measured = head != nullptr ? head->header.code().revision : "";
  for (const fs::path& checkout : checkouts) {
    const auto repository = os::Repository::discover(checkout);
    if (!repository) continue;
    const auto tip = repository->find_here_or_at_origin(branch);
    auto own = measured.empty() ? std::nullopt : repository->find_commit(measured);
    if (!own) own = repository->find_commit("HEAD");
    if (!tip || !own) continue;
    const auto base = os::merge_base(*repository, own->hash, tip->hash);
    if (!base) {
      throw input_error("{} has no merge base with {}{}", short_hash(own->hash), branch,
                        repository->is_shallow()
                            ? " in this shallow clone; `compare --fetch` gets the history"
                            : "");
    }
    hash_ = *base;
    distances_ = distances_from(*repository, hash_);
    return;
  }
  throw input_error(
      "merge-base:{0}: git has no branch '{0}' here; fetch it first, as `compare --fetch` does",
      branch);
}

std::optional<std::size_t> MergeBase::distance_to(const RunHeader& header) const {
  for (const Identity* code : {&header.subject, &header.suite}) {
    const auto found = distances_.lower_bound(code->revision);
    if (code->dirty != true && code->revision.size() >= shortest_prefix &&
        found != distances_.end() && found->first.starts_with(code->revision))
      return found->second;
  }
  return std::nullopt;
}

}  // namespace benched
