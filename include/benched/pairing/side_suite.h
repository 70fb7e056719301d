#pragma once

#include "benched/measure/suite.h"
#include "benched/pairing/sides.h"

/// Points the config's executables and commands at one side's own files.
namespace benched {

/// Where a side's file would be in the user's own tree.
fs::path place_in_project(const fs::path& file, const Side& side);

/// Returns `request` with the executables and commands of `side`, which must outlive the result.
SuiteRequest suite_of_side(SuiteRequest request, const Config& config, const Side& side,
                           Sink& sink);

/// Gives `request` that side's paths, build and commands.
void place_in_side(SuiteRequest& request, const Config& config, const Side& side, Sink& sink);

}  // namespace benched
