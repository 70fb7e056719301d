#pragma once

#include "benched/workflow/sides.h"
#include "benched/workflow/suite.h"

namespace benched {

/// Gives `request` the commands as they are on `side`, so that each runs that side's code.
void place_commands(SuiteRequest& request, const Config& config, const Side& side, Sink& sink);

}  // namespace benched
