#pragma once

#include "benched/query/history.h"

/// Finds the runs from which `--significant` learns how much runs differ by chance.
namespace benched {

using TakeRun = std::function<void(const Run&)>;

/// Hands over up to 20 successful runs from before `head` that were made like `base`, of its own
/// code and of its ancestors, oldest first. An unreadable one is passed over.
void each_comparable_run(History& history, const Run& base, const Run& head,
                         const std::vector<fs::path>& checkouts, const TakeRun& take);

}  // namespace benched
