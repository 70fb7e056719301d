#pragma once

#include <string>
#include <vector>

#include "benched/report/export_table.h"

/// An exported table's lines, each with its newline.
namespace benched {

/// A guarded cell that a spreadsheet would take for a formula gets an apostrophe in front.
enum class Formulas { guarded, as_they_are };

std::string csv_header(const std::vector<ExportColumn>& columns, Formulas formulas);
/// Null is an empty cell, and empty text is `""`.
std::string csv_line(const ExportRow& row, Formulas formulas);
std::string json_line(const std::vector<ExportColumn>& columns, const ExportRow& row);

}  // namespace benched
