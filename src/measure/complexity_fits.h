#pragma once

#include <string>

#include "benched/measure/harness.h"

namespace benched {

/// Google Benchmark fits a family's complexity only when one process runs several of its members,
/// and does not say which families want a fit. So after isolated rounds, two members of each family
/// run for one iteration, which shows whether it does. Those families then run once more, briefly
/// and in one process, only for the fit.
void fit_complexity(Executor& executor, Target& target, const std::string& min_time, Sink& sink);

}  // namespace benched
