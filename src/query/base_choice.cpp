#include "base_choice.h"

#include <fmt/format.h>

#include <algorithm>

#include "benched/model/comparability.h"

namespace benched {
namespace {

/// A benchmark that this many unfiltered runs lack is new, and no older run will have it either.
constexpr int whole_runs_to_try = 3;

std::size_t count_covered(const Run& base, const Run& head) {
  return head.measurements.size() - std::ranges::count(counterparts(base, head), nullptr);
}

}  // namespace

bool failed_in_part(History& history, const StoreEntry& entry) {
  if (entry.key.status != RunStatus::failed || !history.filter().statuses.empty()) return false;
  const RunHeader& header = history.header(entry);
  const bool lacks_shards =
      !header.shards.empty() && std::ssize(header.shards) < header.shard_count();
  return header.counts.failed + header.counts.skipped < header.counts.benchmarks &&
         !header.mode.dry_run && !lacks_shards;
}

BaseChoice choose_base(History& history, const Candidates& next, const Run& head) {
  const StoreEntry* newest = next();
  BaseChoice choice{.entry = newest};
  std::size_t most_covered = 0;
  int whole_runs = 0;
  for (const StoreEntry* entry = newest; entry != nullptr; entry = next()) {
    const RunHeader& header = history.header(*entry);
    if (!are_comparable(header, head.header, history.filter().compared)) continue;
    const std::size_t covered = count_covered(history.load(*entry), head);
    if (!choice.is_comparable || covered > most_covered) {
      choice = {entry, true};
      most_covered = covered;
    }
    // What a run lacks because it failed is no reason to go back to older code.
    if (covered == head.measurements.size() || (covered > 0 && !header.problems.empty())) break;
    if (header.is_partial() || are_different_suites(header, head.header)) continue;
    if (++whole_runs == whole_runs_to_try) break;
  }
  if (choice.entry != newest) {
    const RunHeader& header = history.header(*newest);
    choice.reason = fmt::format("the newer {} {}", header.short_id(),
                                are_comparable(header, head.header, history.filter().compared)
                                    ? "lacks some of head's benchmarks"
                                    : "has another subject, machine or toolchain");
  }
  return choice;
}

}  // namespace benched
