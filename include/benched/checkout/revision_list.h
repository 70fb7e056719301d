#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "benched/checkout/revisions.h"

/// Expands the ranges and tags that `run --revisions` takes into commits.
namespace benched {

struct PastCommit {
  os::Commit commit;
  /// The branch whose history it was taken from, if any.
  std::string branch;
  /// How many commits lead up to it.
  std::int64_t depth = 0;
};

/// Oldest first, from `A..B`, `..B`, `tags:GLOB` or single revisions. With `steps`, that many of
/// them, evenly spread.
std::vector<PastCommit> list_revisions(Revisions& revisions, const Strings& texts,
                                       std::optional<std::int64_t> steps);

}  // namespace benched
