#pragma once

#include <functional>
#include <string>
#include <vector>

#include "benched/store/store.h"

namespace benched {

/// One thing that a selector's text may stand for.
struct Meaning {
  /// "branch", for messages.
  std::string kind;
  /// The selector that has this meaning alone.
  std::string spelling;
  /// What of the run matched in full, or nothing. A prefix must match only one such thing.
  std::function<std::string(const RunHeader&)> match;
  /// Tried only when no other meaning matches.
  bool is_fallback = false;
};

/// All but `latest`, `previous` and run ids, which the files' names answer.
std::vector<Meaning> meanings_of(const std::string& text, const std::vector<fs::path>& checkouts);

/// The shortest prefix of a run id or a revision that counts.
inline constexpr std::size_t shortest_prefix = 4;

}  // namespace benched
