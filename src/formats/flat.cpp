// Names and numbers, and nothing else: a JSON object or a list of them, or CSV with a row for each
// reading.
#include <algorithm>
#include <set>

#include "csv.h"
#include "readers.h"

namespace benched {
namespace {

void add_reading(Measurement& measurement, const std::string& name, double value) {
  measurement.measures.emplace(name, blank_measure(name)).first->second.samples.push_back(value);
}

Measurement summarized(Measurement measurement) {
  for (auto& [name, measure] : measurement.measures) summarize(measure);
  return measurement;
}

/// The first of the widest rows above the numbers. What is above it is a title.
std::vector<CsvRow>::const_iterator find_header(const std::vector<CsvRow>& rows) {
  const auto numbers = std::ranges::find_if(
      rows, [](const CsvRow& row) { return std::ranges::any_of(row.cells, looks_numeric); });
  if (numbers == rows.begin()) {
    throw input_error("line {} has a number where the names of the columns should be",
                      numbers->line);
  }
  return std::ranges::max_element(rows.begin(), numbers, {}, &CsvRow::width);
}

void check_names(const CsvRow& header) {
  std::set<std::string> names;
  for (const std::string& name : header.cells) {
    if (!name.empty() && !names.insert(name).second) {
      throw input_error("line {} names the column '{}' twice", header.line, name);
    }
  }
}

void add_row(const CsvRow& header, const CsvRow& row, const CsvNumbers& numbers,
             Measurement& measurement) {
  if (row.width() > header.width() || row.cells.size() < header.width()) {
    throw input_error("it has {}, and the header on line {} has {}{}",
                      count_of(row.cells.size(), "cell"), header.line, header.width(),
                      row.width() > header.width() ? "; is there a comma in a number?" : "");
  }
  for (std::size_t i = 0; i < row.width(); ++i) {
    const std::string& name = header.cells[i];
    const std::string& cell = row.cells[i];
    if (cell.empty()) continue;
    if (name.empty()) throw input_error("column {} has no name", i + 1);
    const auto number = at_place("'" + name + "'", [&] { return numbers.parse(cell); });
    if (!number) throw input_error("'{}' is '{}', not a finite number", name, cell);
    add_reading(measurement, name, *number);
  }
}

}  // namespace

Measurement read_flat_json(const Field& document) {
  Measurement measurement;
  for (const Field& reading : document.is_list() ? document.items() : std::vector{document}) {
    if (!reading.is_object()) throw reading.is_not("an object of names and numbers");
    for (const auto& [name, value] : reading.members()) {
      if (name.empty()) throw input_error("a key is empty");
      add_reading(measurement, name, value.finite_number());
    }
    ++measurement.repetitions;
  }
  return summarized(measurement);
}

Measurement read_flat_csv(std::string_view text) {
  const char separator = csv_separator(text);
  std::vector<CsvRow> rows = split_csv(text, separator);
  if (!rows.empty() && rows.front().cells.front().starts_with("sep=")) rows.erase(rows.begin());
  if (rows.empty()) return {};
  const auto header = find_header(rows);
  check_names(*header);
  Strings cells;
  for (auto row = header + 1; row != rows.end(); ++row) {
    cells.insert(cells.end(), row->cells.begin(), row->cells.end());
  }
  const CsvNumbers numbers(cells, separator);
  Measurement measurement;
  for (auto row = header + 1; row != rows.end(); ++row) {
    at_place(fmt::format("line {}", row->line),
             [&] { add_row(*header, *row, numbers, measurement); });
    ++measurement.repetitions;
  }
  return summarized(measurement);
}

}  // namespace benched
