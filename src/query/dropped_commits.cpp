#include "dropped_commits.h"

#include "lineage.h"

namespace benched {

bool is_of_dropped_commit(const RunHeader& earlier, const RunHeader& head,
                          const std::vector<fs::path>& checkouts) {
  const Identity& before = earlier.code();
  const Identity& after = head.code();
  if (before.revision.empty() || before.revision == after.revision || before.branch != after.branch)
    return false;
  const auto lineage = Lineage::of_commit(after.revision, checkouts,
                                          before.commit_date.value_or(earlier.order_time()));
  // A fresh clone lacks such a commit. Its date shows that it was one, and no made-up name.
  return lineage && !lineage->rank_of(earlier) && !lineage->is_shallow() &&
         (before.commit_date || lineage->knows(earlier));
}

}  // namespace benched
