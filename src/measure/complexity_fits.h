#pragma once

#include <string>

#include "benched/measure/harness.h"

namespace benched {

/// The library fits a family only when one process runs several of its members, and tells neither
/// their sizes nor which families want a fit. So after isolated rounds, one iteration of two
/// members shows which families do, and those run once more, briefly and together, for the fit
/// alone.
void fit_complexity(Executor& executor, Target& target, const std::string& min_time, Sink& sink);

}  // namespace benched
