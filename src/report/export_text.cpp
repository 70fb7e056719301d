#include "benched/report/export_text.h"

#include <nlohmann/json.hpp>

#include "benched/model/json.h"

namespace benched {
namespace {

bool looks_like_formula(const std::string& text) {
  const std::size_t start = text.find_first_not_of(" \n");
  return start != std::string::npos && contains(std::string_view("=+-@\t\r"), text[start]);
}

std::string csv_cell(const Value& value, Formulas formulas) {
  if (std::holds_alternative<std::monostate>(value)) return {};
  std::string text = to_text(value);
  if (!std::holds_alternative<std::string>(value)) return text;
  if (formulas == Formulas::guarded && looks_like_formula(text)) text.insert(0, "'");
  // Some spreadsheets split at semicolons and tabs, which would start a cell of their own.
  if (!text.empty() && text.find_first_of(",;\t\"\r\n") == std::string::npos) return text;
  return '"' + replace_all(text, "\"", "\"\"") + '"';
}

}  // namespace

std::string csv_header(const std::vector<ExportColumn>& columns, Formulas formulas) {
  ExportRow titles;
  for (const ExportColumn& column : columns) titles.emplace_back(column.title);
  return csv_line(titles, formulas);
}

std::string csv_line(const ExportRow& row, Formulas formulas) {
  Strings cells;
  for (const Value& value : row) cells.push_back(csv_cell(value, formulas));
  return join(cells, ",") + "\n";
}

std::string json_line(const std::vector<ExportColumn>& columns, const ExportRow& row) {
  Json json = Json::object();
  for (std::size_t i = 0; i < columns.size(); ++i) json[columns[i].title] = value_json(row[i]);
  return dump_json(json, Layout::one_line) + "\n";
}

}  // namespace benched
