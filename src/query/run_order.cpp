#include "run_order.h"

#include <algorithm>
#include <span>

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

namespace {

std::optional<Timestamp> asv_commit_date(Store& store, const StoreEntry& entry) try {
  const RunHeader header = read_header(store, entry);
  return header.provenance.source_format == "asv" ? header.code().commit_date : std::nullopt;
} catch (const Error& error) {
  // Whoever needs that run reports it.
  rethrow_unless_damage(error);
  return std::nullopt;
}

void order_imports(Store& store, std::span<const StoreEntry*> imports) {
  if (imports.size() < 2 || !asv_commit_date(store, *imports.front())) return;
  std::vector<const RunKey*> keys;
  for (const StoreEntry* entry : imports)
    std::ranges::copy(entry->parts(), std::back_inserter(keys));
  store.prefetch(keys, Store::Part::header);
  std::vector<const StoreEntry**> places;
  std::multimap<Timestamp, const StoreEntry*, std::greater<>> newest_first;
  for (const StoreEntry*& entry : imports) {
    if (const auto date = asv_commit_date(store, *entry)) {
      places.push_back(&entry);
      newest_first.emplace(*date, entry);
    }
  }
  auto place = places.begin();
  for (const auto& [date, entry] : newest_first) **place++ = entry;
}

}  // namespace

void order_asv_runs(Store& store, Entries& entries, std::size_t reach) {
  const auto is_import = [](const StoreEntry* entry) {
    return entry->key.origin == Origin::imported;
  };
  for (auto next = entries.begin(); next != entries.end() && reach > 0;) {
    const auto end = is_import(*next) ? std::find_if_not(next, entries.end(), is_import) : next + 1;
    order_imports(store, {next, end});
    reach -= std::min<std::size_t>(reach, std::count_if(next, end, [](const StoreEntry* entry) {
                                     return is_current(*entry);
                                   }));
    next = end;
  }
}

bool is_of_dropped_commit(const RunHeader& earlier, const RunHeader& head,
                          const std::vector<fs::path>& checkouts) {
  const Identity& before = earlier.code();
  const Identity& after = head.code();
  if (before.revision.empty() || before.revision == after.revision || before.branch != after.branch)
    return false;
  const auto lineage = Lineage::of_commit(after.revision, checkouts,
                                          before.commit_date.value_or(earlier.order_time()));
  // A fresh clone lacks such a commit. Its date shows that it was one, and no made-up name.
  return lineage && !lineage->rank_of(earlier) && !lineage->is_shallow() &&
         (before.commit_date || lineage->knows(earlier));
}

}  // namespace benched
