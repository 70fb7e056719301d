#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>

/// Writes one cell of an exported table, as CSV or as JSON.
namespace benched {

enum class CellSyntax {
  /// With an apostrophe in front of text that a spreadsheet would compute.
  guarded_csv,
  csv,
  json
};

/// Null where it does not apply, and a timestamp as text.
using CellValue = std::variant<std::monostate, bool, std::int64_t, double, std::string_view>;

/// Always valid UTF-8. Null adds nothing.
void append_cell(std::string& text, const CellValue& value, CellSyntax syntax);

}  // namespace benched
