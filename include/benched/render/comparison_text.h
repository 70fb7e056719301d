#pragma once

#include <string>

#include "benched/analysis/row_text.h"
#include "benched/render/table.h"

/// A comparison as a table for the terminal.
namespace benched {

/// "+3.1%", in the verdict's colour.
Cell change_cell(const Row& row);

/// "1 regressed, 7 unchanged"
std::string verdict_counts(const Comparison& comparison);

/// The geometric means, and where the intervals come from.
Strings summary_lines(const Comparison& comparison);

std::string render_explain_command(const std::string& command, const os::Terminal& terminal);

/// Its summary, in green or red.
std::string render_gate(const GateOutcome& gate, const os::Terminal& terminal);

std::string render_comparison(const Comparison& comparison, const os::Terminal& terminal);

}  // namespace benched
