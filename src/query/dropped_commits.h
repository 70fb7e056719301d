#pragma once

#include "benched/model/run.h"
#include "benched/os/files.h"

namespace benched {

/// Whether `earlier` measured a commit of head's branch that head does not descend from, as after a
/// force push. False where no checkout can tell.
bool is_of_dropped_commit(const RunHeader& earlier, const RunHeader& head,
                          const std::vector<fs::path>& checkouts);

}  // namespace benched
