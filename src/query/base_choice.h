#pragma once

#include <functional>

#include "benched/query/history.h"

namespace benched {

/// Gives the next candidate, newest first, and null after the last.
using Candidates = std::function<const StoreEntry*()>;

struct BaseChoice {
  /// Null when there is no candidate.
  const StoreEntry* entry = nullptr;
  bool is_comparable = false;
  /// Why the newest candidate was passed over. Empty when it was taken.
  std::string reason;
};

/// Whether it has good measurements, which may be a base, beside those that failed.
bool failed_in_part(History& history, const StoreEntry& entry);

/// Prefers a comparable run with all of head's benchmarks, then the comparable run with the most of
/// them, then the newest.
BaseChoice choose_base(History& history, const Candidates& next, const Run& head);

}  // namespace benched
