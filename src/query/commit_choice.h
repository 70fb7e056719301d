#pragma once

#include "benched/query/history.h"

/// Puts the runs that a commit or a branch matches in the order in which they stand for it.
namespace benched {

/// The newest commit's first, and none of a commit that has left the branch. Where git does not
/// know the branch, the commits' dates stand in.
void order_by_ancestry(History& history, Entries& runs, const std::string& branch,
                       const std::vector<fs::path>& checkouts);

/// Drops the runs of uncommitted changes if there is another, and moves a filtered run behind a
/// fuller one of its commit.
void prefer_clean_and_whole(History& history, Entries& runs);

}  // namespace benched
