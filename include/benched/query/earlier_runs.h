#pragma once

#include <set>

#include "benched/query/history.h"

/// Finds the runs from which `--significant` learns how much runs differ by chance.
namespace benched {

/// Up to 20 successful runs from before `head` that were made like `base`, of its own code and of
/// its ancestors, oldest first. An unreadable one is passed over. Their measurements have only an
/// id and the statistics of `measures`.
std::vector<Run> comparable_runs_before(History& history, const Run& base, const Run& head,
                                        const std::set<std::string>& measures,
                                        const std::vector<fs::path>& checkouts);

}  // namespace benched
