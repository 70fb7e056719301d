#include "csv.h"

#include <algorithm>

#include "benched/base/error.h"
#include "benched/base/unicode.h"

namespace benched {
namespace {

/// Reads from the opening quote at `at`, and leaves `at` on the closing one.
std::string take_quoted(std::string_view text, std::size_t& at, std::size_t line) {
  std::string content;
  for (++at; at < text.size(); ++at) {
    if (text[at] == '"' && !text.substr(at).starts_with("\"\"")) return content;
    if (text[at] == '"') ++at;
    content += text[at];
  }
  throw input_error("line {} opens a quote that is never closed", line);
}

/// As in 1,234 and 1.234, where the mark may as well group thousands.
bool may_be_grouped(std::string_view cell) {
  if (cell.starts_with('-') || cell.starts_with('+')) cell.remove_prefix(1);
  const std::size_t mark = cell.find_first_not_of("0123456789");
  return mark >= 1 && mark <= 3 && cell.size() == mark + 4 && !cell.starts_with('0') &&
         (cell[mark] == '.' || cell[mark] == ',') &&
         cell.find_first_not_of("0123456789", mark + 1) == std::string_view::npos;
}

std::optional<double> with_mark(std::string_view cell, char mark) {
  if (cell.starts_with('+')) cell.remove_prefix(1);
  if (contains(cell, mark == '.' ? ',' : '.')) return std::nullopt;
  return parse_number(replace_all(cell, ",", "."));
}

Strings lower_case_cells(const CsvRow& row) {
  Strings cells;
  for (const std::string& cell : row.cells) cells.push_back(to_lower(cell));
  return cells;
}

}  // namespace

std::size_t CsvRow::width() const {
  std::size_t count = cells.size();
  while (count > 0 && cells[count - 1].empty()) --count;
  return count;
}

std::vector<CsvRow> split_csv(std::string_view text, char separator) {
  std::vector<CsvRow> rows;
  std::size_t line = 1;
  CsvRow row{line};
  std::string cell;
  for (std::size_t at = 0; at <= text.size(); ++at) {
    const bool ends_row = at == text.size() || text[at] == '\n' || text[at] == '\r';
    if (ends_row || text[at] == separator) {
      row.cells.push_back(valid_utf8(trim(std::exchange(cell, ""))));
    } else if (text[at] == '"' && trim(cell).empty()) {
      cell = take_quoted(text, at, line);
      line += std::ranges::count(cell, '\n');
    } else {
      cell += text[at];
    }
    if (!ends_row) continue;
    if (row.width() > 0) rows.push_back(std::move(row));
    row = {++line};
  }
  return rows;
}

char csv_separator(std::string_view text) {
  text = text.substr(0, text.find_last_not_of(" \r\n,") + 1);
  const std::string_view last = text.substr(text.find_last_of("\r\n") + 1);
  if (contains(last, ';')) return ';';
  return contains(last, '\t') ? '\t' : ',';
}

bool looks_numeric(std::string_view cell) { return with_mark(cell, '.') || with_mark(cell, ','); }

CsvNumbers::CsvNumbers(const Strings& cells, char separator) {
  const auto shows = [&](char mark) {
    return std::ranges::any_of(cells, [&](const std::string& cell) {
      return contains(cell, mark) && with_mark(cell, mark) && !may_be_grouped(cell);
    });
  };
  const auto has = [&](char mark) {
    return std::ranges::any_of(cells,
                               [&](const std::string& cell) { return contains(cell, mark); });
  };
  if (shows('.') != shows(',')) {
    decimal_mark_ = shows('.') ? '.' : ',';
  } else if (separator != ';' && !has(',')) {
    decimal_mark_ = '.';
  }
}

std::optional<double> CsvNumbers::parse(const std::string& cell) const {
  const auto number = with_mark(cell, decimal_mark_.value_or('.'));
  const bool has_mark = cell.find_first_of(".,") != std::string::npos;
  if (looks_numeric(cell) && has_mark && !(decimal_mark_ && number)) {
    throw input_error(
        "'{}' is ambiguous, as the file does not show whether that is a decimal mark; "
        "write numbers with a decimal point and no thousands separator, between commas",
        cell);
  }
  return number;
}

std::vector<CsvRow> table_with(std::string_view text, const Strings& names) {
  const std::size_t at = to_lower(std::string(text.substr(0, 1000))).find(names.front());
  if (at == std::string::npos) return {};
  std::vector<CsvRow> rows = split_csv(text, csv_separator(text.substr(0, text.find('\n', at))));
  const auto is_header = [&](const CsvRow& row) {
    const Strings cells = lower_case_cells(row);
    return std::ranges::all_of(names,
                               [&](const std::string& name) { return contains(cells, name); });
  };
  rows.erase(rows.begin(), std::ranges::find_if(rows, is_header));
  if (!rows.empty() && !contains(rows.front().cells, names.front()))
    rows.front().cells = lower_case_cells(rows.front());
  return rows;
}

std::vector<std::map<std::string, std::string>> records_of(const std::vector<CsvRow>& table,
                                                           const Strings& number_columns) {
  std::vector<std::map<std::string, std::string>> records;
  const CsvRow& header = table.at(0);
  for (auto row = table.begin() + 1; row != table.end(); ++row) {
    if (row->width() > header.width() || row->cells.size() < header.width())
      throw input_error("line {} has {}, and the header has {}", row->line,
                        count_of(row->cells.size(), "cell"), header.width());
    if (lower_case_cells(*row) == lower_case_cells(header)) continue;
    auto& record = records.emplace_back();
    for (std::size_t i = 0; i < row->width(); ++i) {
      const std::string& column = header.cells[i];
      const std::string& cell = row->cells[i];
      if (cell.empty()) continue;
      const bool is_number = contains(number_columns, column);
      if (is_number && !looks_numeric(cell))
        throw input_error("line {}: '{}' is '{}', not a finite number", row->line, column, cell);
      record[column] = is_number ? replace_all(cell, ",", ".") : cell;
    }
  }
  return records;
}

}  // namespace benched
