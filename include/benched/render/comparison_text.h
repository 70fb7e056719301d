#pragma once

#include <string>

#include "benched/analysis/digest.h"
#include "benched/analysis/row_text.h"
#include "benched/render/table.h"

/// A comparison as a table for the terminal.
namespace benched {

/// "+3.1%", in the verdict's colour.
Cell change_cell(const Row& row);

/// A digest's entries in words, for any kind of table. A column that would say one thing is empty.
struct EntryTable {
  struct Line {
    const Row* row;
    std::string name, metric, base, head, change, interval, verdict, label, remark;
    Strings functions;
  };

  /// `rows` are all those of the comparison.
  EntryTable(const std::vector<Entry>& entries, const std::vector<Row>& rows);

  /// What was taken off each name.
  std::string shared_start;
  std::vector<Line> lines;
};

/// The geometric means, and any advice.
Strings summary_lines(const Comparison& comparison);

/// Where the figures come from, and the two runs.
Strings method_lines(const Comparison& comparison);

std::string render_explain_command(const std::string& command, const os::Terminal& terminal);

/// Its summary, in green or red.
std::string render_gate(const GateOutcome& gate, const os::Terminal& terminal);

std::string render_comparison(const Comparison& comparison, Detail detail,
                              const os::Terminal& terminal);

}  // namespace benched
