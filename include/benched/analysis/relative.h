#pragma once

#include "benched/model/run.h"

/// Turns a pair into one run of ratios, so that a history can span machines.
namespace benched {

/// Head with each measure as a ratio to base, the other side of its pair, and without its machine.
/// It takes the median pair, since a confidence sequence would be too slow for years of runs.
Run relative_to(const Run& base, Run head);

}  // namespace benched
