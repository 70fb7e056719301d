#pragma once

#include <vector>

#include "commit_series.h"

/// How the series of one benchmark and metric follow each other as machines and toolchains change.
namespace benched {

/// Of the series that `line` replaced, the one that went on longest. Null where there is none.
const CommitSeries* predecessor(const CommitSeries& line, const std::vector<CommitSeries>& all);

/// A step within two commits of a switch leaves too short a level on one side. Where those points
/// agree with the other environment's level, this adds the step, or the switch would get the blame.
void add_steps_at_switches(std::vector<CommitSeries>& all);

}  // namespace benched
