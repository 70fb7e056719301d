#include "commit_choice.h"

#include <algorithm>

#include "lineage.h"

namespace benched {

void order_by_ancestry(History& history, Entries& runs, const std::string& branch,
                       const std::vector<fs::path>& checkouts) {
  if (runs.empty()) return;
  const auto lineage = Lineage::of_branch(branch, checkouts, runs.back()->key.order_time);
  const auto date_of = [&](const StoreEntry* run) {
    return history.header(*run).code().commit_date;
  };
  if (std::ranges::all_of(runs, [&](const StoreEntry* run) { return date_of(run).has_value(); }))
    std::ranges::stable_sort(runs, std::greater(), date_of);
  const auto is_known = [&](const StoreEntry* run) {
    return lineage && lineage->knows(history.header(*run));
  };
  if (!lineage || std::ranges::none_of(runs, is_known)) return;
  std::map<const StoreEntry*, std::optional<std::size_t>> ranks;
  for (const StoreEntry* run : runs) ranks[run] = lineage->rank_of(history.header(*run));
  std::erase_if(runs, [&](const StoreEntry* run) {
    const bool may_belong =
        history.header(*run).code().revision.empty() || (lineage->is_shallow() && !is_known(run));
    return !ranks[run] && !may_belong;
  });
  std::ranges::stable_sort(runs, std::greater(), [&](const StoreEntry* run) { return ranks[run]; });
}

void prefer_clean_and_whole(History& history, Entries& runs) {
  const auto is_dirty = [&](const StoreEntry* run) {
    return history.header(*run).code().dirty == true;
  };
  if (!std::ranges::all_of(runs, is_dirty)) std::erase_if(runs, is_dirty);
  const auto revision_of = [&](const StoreEntry* run) -> const std::string& {
    return history.header(*run).code().revision;
  };
  for (auto first = runs.begin(); first != runs.end();) {
    const auto end = std::find_if(first, runs.end(), [&](const StoreEntry* run) {
      return revision_of(run) != revision_of(*first);
    });
    std::int64_t most = 0;
    for (auto run = first; run != end; ++run)
      most = std::max(most, history.header(**run).counts.benchmarks);
    std::stable_partition(first, end, [&](const StoreEntry* run) {
      const RunHeader& header = history.header(*run);
      return !header.is_partial() || header.counts.benchmarks == most ||
             header.code().revision.empty();
    });
    first = end;
  }
}

}  // namespace benched
