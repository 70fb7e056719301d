#pragma once

#include "benched/analysis/policy.h"
#include "benched/query/history.h"
#include "benched/trend/report.h"

/// What a history's series do not show of its end.
namespace benched {

/// The rank of the newest commit on the line of history.
std::uint32_t newest_order(const Report& report);

/// The globs of the changes that were accepted in the commits after that rank.
Strings accepted_since(const Report& report, std::uint32_t order);

/// A run that did not succeed, unless a later one on the line of history did on that machine.
std::optional<RunKey> newer_failure(History& history, const Report& report);

/// How many commits after the line's end were measured only with uncommitted changes.
std::size_t count_newer_dirty_commits(const Report& report);

/// Says so where the sources have changed since the newest commit that has a run: at HEAD, or at
/// the one branch that the filter names.
std::optional<std::string> unmeasured_commits(const Config& config, const Filter& filter,
                                              const Report& report);

/// The executables and gated metrics that the newest commit lacks, and one of the few before it
/// had.
Strings recently_missing(History& history, const Report& report, Policy policy);

}  // namespace benched
