#pragma once

#include <vector>

#include "benched/store/store.h"

/// Presents the shards of a batch as the one run that they make up.
namespace benched {

/// One run as commands see it: a stored document, or the shards of a batch.
struct StoreEntry {
  RunKey key;
  /// The newest attempt of each shard, in order. Empty for a run that is no batch.
  std::vector<RunKey> shards;
  /// The run ids of all attempts.
  Strings attempt_ids;

  /// The documents that make it up.
  [[nodiscard]] std::vector<const RunKey*> parts() const;
};

/// Newest first. A batch stands where its first attempt started, so a retry does not move it.
std::vector<StoreEntry> join_batches(std::vector<RunKey> newest_first);

RunHeader read_header(Store& store, const StoreEntry& entry);
Run read_run(Store& store, const StoreEntry& entry, Run used = {});

}  // namespace benched
