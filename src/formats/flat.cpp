// Names and numbers, and nothing else: a JSON object or a list of them, or CSV with a row for each
// reading.
#include <algorithm>
#include <regex>
#include <set>
#include <span>

#include "benched/base/hash.h"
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

bool is_date_or_code(const std::string& cell) {
  return glob_match("[0-9]*[-/:.][0-9]*[-/:.][0-9]*", cell) ||
         glob_match("[0-9]*:[0-9][0-9]*", cell) ||
         glob_match("*[0-9]* *[ ,][12][0-9][0-9][0-9]", cell) ||
         (cell.size() >= 7 && is_hexadecimal(cell));
}

/// A remark or a time stamp. What only a unit or a typing slip keeps from being a number is not.
bool is_text(const std::string& cell) {
  static const std::regex quantity(
      "[-+~<>$ .]*[0-9][-+0-9.,' ]*([^ "
      "]{0,2}|µs|[kmgt]ib|[mun]?sec(ond)?s?|min(ute)?s?|hours?|bytes?|[^ ]*/[^ ]*|.[0-9.]*)",
      std::regex::icase);
  const bool is_non_finite =
      contains(Strings{"nan", "-nan", "inf", "-inf", "infinity", "-infinity"}, to_lower(cell));
  constexpr std::size_t longest_quantity = 64;
  return !looks_numeric(cell) && !is_non_finite &&
         (is_date_or_code(cell) || cell.size() > longest_quantity ||
          !std::regex_match(cell, quantity));
}

/// The name of each row: from a column that is called so, or else from the first, if it tells the
/// rows apart. All are empty where there is neither.
Strings take_names(const CsvRow& header, std::span<CsvRow> rows) {
  const auto titled = std::ranges::find_if(header.cells, [](const std::string& title) {
    return matches_regex(
        "^((bench(mark)?|test|case|scenario|workload|function)[ _-]?(name|case)?|name)$",
        to_lower(title));
  });
  const std::size_t column = titled != header.cells.end() ? titled - header.cells.begin() : 0;
  Strings names;
  for (const CsvRow& row : rows)
    names.push_back(column < row.cells.size() ? row.cells[column] : "");
  const auto is_name = [](const std::string& name) {
    return !name.empty() && is_text(name) && !is_date_or_code(name);
  };
  const bool has_names =
      titled != header.cells.end()
          ? std::ranges::any_of(names, is_name)
          : std::ranges::all_of(names, is_name) && std::set(names.begin(), names.end()).size() > 1;
  if (!has_names) return Strings(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (names[i].empty())
      throw input_error("line {} has no '{}'", rows[i].line, header.cells[column]);
    rows[i].cells[column].clear();
  }
  return names;
}

/// Empties those in which every cell is text. A stray word among numbers stays an error.
void drop_text_columns(const CsvRow& header, std::span<CsvRow> rows, Sink& sink) {
  Strings names;
  for (std::size_t i = 0; i < header.width(); ++i) {
    const auto has_cell = [&](const CsvRow& row) {
      return i < row.cells.size() && !row.cells[i].empty();
    };
    if (std::ranges::none_of(rows, has_cell) || std::ranges::any_of(rows, [&](const CsvRow& row) {
          return has_cell(row) && !is_text(row.cells[i]);
        }))
      continue;
    names.push_back("'" + header.cells[i] + "'");
    for (CsvRow& row : rows) {
      if (has_cell(row)) row.cells[i].clear();
    }
  }
  if (names.empty()) return;
  if (std::ranges::all_of(rows, [](const CsvRow& row) { return row.width() == 0; }))
    throw input_error("no column has numbers");
  sink.note(fmt::format("ignoring the text in the column{} {}", names.size() > 1 ? "s" : "",
                        join_some(names)));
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

std::vector<Measurement> read_flat_csv(std::string_view text, Sink& sink) {
  const char separator = csv_separator(text);
  std::vector<CsvRow> rows = split_csv(text, separator);
  if (!rows.empty() && rows.front().cells.front().starts_with("sep=")) rows.erase(rows.begin());
  if (rows.empty()) return {Measurement()};
  const auto header = find_header(rows);
  check_names(*header);
  const auto body = std::span(rows).subspan(header - rows.begin() + 1);
  const Strings names = take_names(*header, body);
  drop_text_columns(*header, body, sink);
  Strings cells;
  for (auto row = header + 1; row != rows.end(); ++row) {
    cells.insert(cells.end(), row->cells.begin(), row->cells.end());
  }
  const CsvNumbers numbers(cells, separator);
  std::vector<Measurement> measurements;
  std::map<std::string, std::size_t> places;
  for (std::size_t i = 0; i < body.size(); ++i) {
    const auto [place, is_new] = places.try_emplace(names[i], measurements.size());
    if (is_new)
      measurements.push_back(names[i].empty() ? Measurement() : measurement_named(names[i]));
    Measurement& measurement = measurements[place->second];
    at_place(fmt::format("line {}", body[i].line),
             [&] { add_row(*header, body[i], numbers, measurement); });
    ++measurement.repetitions;
  }
  for (std::size_t i = 0; i < body.size(); ++i) {
    if (!names[i].empty() && measurements[places.at(names[i])].measures.empty())
      throw input_error("line {} has no number for '{}'; add one, or remove the line", body[i].line,
                        names[i]);
  }
  if (measurements.empty()) measurements.emplace_back();
  std::ranges::transform(measurements, measurements.begin(), summarized);
  return measurements;
}

}  // namespace benched
