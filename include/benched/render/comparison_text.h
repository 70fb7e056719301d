#pragma once

#include <string>

#include "benched/analysis/comparison.h"
#include "benched/render/table.h"

namespace benched {

/// "+3.1%", in the verdict's colour.
Cell change_cell(const Row& row);

/// "+1.2% to +3.4%", or nothing.
std::string interval_text(const Row& row);

/// The row's note, and whether its change is within the noise.
std::string remark_on(const Row& row);

/// "1 regressed, 7 unchanged"
std::string verdict_counts(const Comparison& comparison);

/// The geometric means, and where the intervals come from.
Strings summary_lines(const Comparison& comparison);

/// Whether the gate passed, and how many benchmarks it judged. Empty without a gate.
std::string gate_summary(const Comparison& comparison);

std::string render_comparison(const Comparison& comparison, const os::Terminal& terminal);

}  // namespace benched
