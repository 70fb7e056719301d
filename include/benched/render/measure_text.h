#pragma once

#include <string>
#include <vector>

#include "benched/os/terminal.h"
#include "benched/query/measure_summary.h"

/// The table that `benched metrics` prints.
namespace benched {

std::string render_measures(const std::vector<MeasureSummary>& measures,
                            const os::Terminal& terminal);

}  // namespace benched
