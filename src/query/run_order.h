#pragma once

#include "benched/model/run.h"
#include "benched/os/files.h"
#include "benched/query/history.h"

/// Orders runs by their commits, where the times at which they were measured would mislead.
namespace benched {

/// The newest commit's first, and none of a commit that has left the branch. Where git does not
/// know the branch, the commits' dates stand in.
void order_by_ancestry(History& history, Entries& runs, const std::string& branch,
                       const std::vector<fs::path>& checkouts);

/// Drops the runs of uncommitted changes if there is another, and moves a filtered run behind a
/// fuller one of its commit.
void prefer_clean_and_whole(History& history, Entries& runs);

/// asv measures old commits in any order, so its runs go by their commits' dates.
/// This reorders them among neighbouring imports, in a list that is newest first. That reads their
/// headers, so it leaves those that start after the first `reach` runs.
void order_asv_runs(Store& store, Entries& entries, std::size_t reach);

/// Whether `earlier` measured a commit of head's branch that head does not descend from, as after a
/// force push. False where no checkout can tell.
bool is_of_dropped_commit(const RunHeader& earlier, const RunHeader& head,
                          const std::vector<fs::path>& checkouts);

}  // namespace benched
