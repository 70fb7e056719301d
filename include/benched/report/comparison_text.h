#pragma once

#include <string>

#include "benched/analysis/comparison.h"
#include "benched/report/table.h"

namespace benched {

/// "+3.1%", in the verdict's colour.
Cell change_cell(const Row& row);

/// Whether the gate passed, and how many benchmarks it judged. Empty without a gate.
std::string gate_summary(const Comparison& comparison);

std::string render_comparison(const Comparison& comparison, const os::Terminal& terminal);

}  // namespace benched
