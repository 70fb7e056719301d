#include "benched/export/text.h"

#include <fmt/compile.h>

#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "benched/base/unicode.h"
#include "benched/model/json.h"

namespace benched {
namespace {

bool looks_like_formula(std::string_view text) {
  const std::size_t start = text.find_first_not_of(" \n");
  return start != std::string::npos && contains(std::string_view("=+-@\t\r"), text[start]);
}

void append_csv(std::string& line, std::string_view text, CellSyntax syntax) {
  const std::string_view guard =
      syntax == CellSyntax::guarded_csv && looks_like_formula(text) ? "'" : "";
  // Some spreadsheets split at semicolons and tabs, which would start a cell of their own.
  const auto is_special = [](char letter) {
    return letter == ',' || letter == ';' || letter == '"' || letter == '\t' || letter == '\r' ||
           letter == '\n';
  };
  if (text.empty() || std::ranges::any_of(text, is_special)) {
    line += fmt::format("\"{}{}\"", guard, replace_all(valid_utf8(text), "\"", "\"\""));
  } else {
    line.append(guard).append(valid_utf8(text));
  }
}

void append_number(std::string& line, auto number) {
  std::array<char, 32> digits;
  line.append(digits.data(),
              fmt::format_to(digits.data(), FMT_COMPILE("{}"), number) - digits.data());
}

}  // namespace

void append_cell(std::string& text, const CellValue& value, CellSyntax syntax) {
  if (const auto* number = std::get_if<double>(&value)) {
    const std::size_t start = text.size();
    // Whole numbers, as most sizes are, look the same and take a third of the time.
    if (*number > 0 && *number < 1e15 && *number == std::trunc(*number)) {
      append_number(text, static_cast<std::int64_t>(*number));
    } else {
      append_number(text, *number);
    }
    // Readers of JSON guess a column's type from its first rows.
    if (syntax == CellSyntax::json && text.find_first_of(".e", start) == std::string::npos)
      text += ".0";
  } else if (const auto* words = std::get_if<std::string_view>(&value)) {
    if (syntax == CellSyntax::json) {
      text += dump_json(*words, Layout::one_line);
    } else {
      append_csv(text, *words, syntax);
    }
  } else if (const auto* integer = std::get_if<std::int64_t>(&value)) {
    append_number(text, *integer);
  } else if (const auto* flag = std::get_if<bool>(&value)) {
    text += *flag ? "true" : "false";
  }
}

}  // namespace benched
