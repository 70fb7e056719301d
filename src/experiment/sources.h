#pragma once

#include "benched/checkout/mirrors.h"
#include "benched/config/experiment.h"

namespace benched {

/// Each source's commit, for each run.
using Commits = std::vector<std::map<std::string, os::Commit>>;

/// Asks once for each pin, and prints the answers. Unless it may fetch, it gives only hashes.
enum class Fetch { no, yes };
Commits resolve_sources(const ExperimentPlan& plan, Mirrors& mirrors, Fetch fetch, Sink& sink);

/// "main" or "pull/7". Empty for a commit.
std::string branch_of(const Source& source);

}  // namespace benched
