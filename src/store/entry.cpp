#include "benched/store/entry.h"

#include <algorithm>
#include <map>

#include "benched/model/shard.h"

namespace benched {
namespace {

std::int64_t number_of(const RunKey& key) { return key.shard ? key.shard->number : 0; }

/// Attempts come newest first.
void add_attempt(StoreEntry& batch, const RunKey& attempt, const ShardKey& shard) {
  batch.attempt_ids.push_back(attempt.run_id);
  if (std::ranges::count(batch.shards, shard.number, number_of) == 0) {
    batch.shards.insert(std::ranges::lower_bound(batch.shards, shard.number, {}, number_of),
                        attempt);
  }
  const bool is_sound =
      std::ranges::count(batch.shards, RunStatus::success, &RunKey::status) == shard.count;
  batch.key = {attempt.order_time, shard.run_id, attempt.kind, attempt.origin,
               is_sound ? RunStatus::success : RunStatus::failed};
}

}  // namespace

std::vector<const RunKey*> StoreEntry::parts() const {
  if (shards.empty()) return {&key};
  std::vector<const RunKey*> keys;
  keys.reserve(shards.size());
  for (const RunKey& shard : shards) keys.push_back(&shard);
  return keys;
}

std::vector<StoreEntry> join_batches(std::vector<RunKey> newest_first) {
  std::vector<StoreEntry> entries;
  entries.reserve(newest_first.size());
  std::map<std::string, StoreEntry> batches;
  for (RunKey& key : newest_first) {
    if (const auto& shard = key.shard) {
      add_attempt(batches[shard->run_id], key, *shard);
    } else {
      entries.push_back({std::move(key)});
    }
  }
  if (batches.empty()) return entries;
  // Someone may have imported what `show` printed of a batch. It stands until the shards are whole.
  std::erase_if(entries, [&](const StoreEntry& one) {
    const auto batch = batches.find(one.key.run_id);
    if (batch == batches.end()) return false;
    if (one.key.status != RunStatus::success || batch->second.key.status == RunStatus::success)
      return true;
    batches.erase(batch);
    return false;
  });
  for (auto& [id, batch] : batches) entries.push_back(std::move(batch));
  std::ranges::stable_sort(entries, std::greater(),
                           [](const StoreEntry& one) { return one.key.order_time; });
  return entries;
}

RunHeader read_header(Store& store, const StoreEntry& entry) {
  if (entry.shards.empty()) return store.header(entry.key);
  store.prefetch(entry.parts(), Store::Part::header);
  std::vector<RunHeader> shards;
  shards.reserve(entry.shards.size());
  for (const RunKey& shard : entry.shards) shards.push_back(store.header(shard));
  return join_headers(shards, entry.key.order_time);
}

Run read_run(Store& store, const StoreEntry& entry, Run used) {
  if (entry.shards.empty()) return store.read(entry.key, std::move(used));
  store.prefetch(entry.parts(), Store::Part::whole);
  std::vector<Run> shards;
  shards.reserve(entry.shards.size());
  for (const RunKey& shard : entry.shards) shards.push_back(store.read(shard));
  return join_runs(std::move(shards), entry.key.order_time);
}

}  // namespace benched
