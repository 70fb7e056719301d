#pragma once

#include "benched/analysis/estimate.h"

/// Tells a change of the code from a change of where the linker put it.
namespace benched {

/// Whether it is a time or a rate, and so may depend on addresses.
bool is_timed(const ComparedMetric& compared);

/// The change over whole sets of placements, beside `as_built`. Nothing for fewer than two sets.
std::optional<Estimate> estimate_over_placements(const ComparedMetric& compared,
                                                 const Estimate& as_built, double alpha);

}  // namespace benched
