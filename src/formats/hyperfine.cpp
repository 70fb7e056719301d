#include <algorithm>
#include <nlohmann/json.hpp>
#include <ranges>
#include <utility>

#include "benched/formats/benchmark_name.h"
#include "benched/formats/stored_names.h"
#include "csv.h"
#include "readers.h"

namespace benched {
namespace {

/// The file does not keep the template. These are the ways to take the values out of the command
/// again, as a value may also occur by chance. The last takes out the most.
Strings templates_of(const Field& result) {
  constexpr std::size_t most_ways = 64;
  Strings ways{result["command"].text()};
  for (const auto& [key, field] : result["parameters"].members()) {
    const std::string value = field.text();
    // From the right, so that the places before one that is replaced stay where they are.
    std::vector<std::pair<std::string, std::size_t>> open;
    for (const std::string& way : std::exchange(ways, {})) open.emplace_back(way, way.size());
    for (std::size_t i = 0; i < open.size(); ++i) {
      const auto [way, end] = open[i];
      ways.push_back(way);
      for (std::size_t at = end; at-- > 0 && !value.empty() && open.size() < most_ways;) {
        if (at + value.size() <= end && way.compare(at, value.size(), value) == 0)
          open.emplace_back(std::string(way).replace(at, value.size(), "{" + key + "}"), at);
      }
    }
  }
  return ways;
}

Measure read_time(const Field& result) {
  Measure time = blank_measure(time_measure);
  time.samples = result["times"].numbers();
  if (time.samples.empty() && !result["mean"].is_set()) throw result["mean"].is_not("a number");
  for (const char* name : {"mean", "median", "min", "max", "stddev"}) {
    if (result[name].is_set()) time.stats[name] = result[name].number();
  }
  summarize(time);
  return time;
}

/// For each result, the template that fits the most results.
Strings families_of(const std::vector<Field>& results) {
  std::vector<Strings> templates;
  std::map<std::string, int> fits;
  for (const Field& result : results) {
    for (const std::string& way : templates.emplace_back(templates_of(result))) ++fits[way];
  }
  Strings families;
  for (const Strings& ways : templates) {
    families.push_back(std::ranges::max(std::views::reverse(ways), {},
                                        [&](const std::string& way) { return fits.at(way); }));
  }
  return families;
}

Measurement read_result(const Field& result, const std::string& family) {
  const std::string command = result["command"].required_text();
  Measurement measurement{.id = command, .name = command, .family = family};
  for (const auto& [key, value] : result["parameters"].members()) {
    measurement.parameters.emplace_back(key, parse_value(value.text()));
  }
  measurement.name = measurement.id += parameters_outside_command(measurement);
  const Measure& time = measurement.measures[time_measure] = read_time(result);
  measurement.repetitions = std::ssize(time.samples);
  measurement.iterations.assign(time.samples.size(), 1);
  if (result["user"].is_set()) {
    measurement.measures[cpu_time_measure] = with_lone_value(
        blank_measure(cpu_time_measure), result["user"].number() + result["system"].number());
  }
  if (result["memory_usage_byte"].is_list()) {
    Measure& memory = measurement.measures[peak_memory_measure] =
        blank_measure(peak_memory_measure);
    memory.samples = result["memory_usage_byte"].numbers();
    summarize(memory);
  }
  // With --ignore-failure, nothing else shows that it failed.
  for (const Field& code : result["exit_codes"].items()) {
    if (code.integer() == 0) continue;
    measurement.status = code.is_set() ? MeasurementStatus::error : MeasurementStatus::crashed;
    measurement.message = code.is_set() ? "exited with code " + code.text() : "killed by a signal";
  }
  return measurement;
}

/// Empty where it is not hyperfine's.
std::vector<CsvRow> hyperfine_table(std::string_view text) {
  if (!has_substring(text.substr(0, 1000), "stddev")) return {};
  std::vector<CsvRow> rows =
      split_csv(text, csv_separator(text.substr(0, text.find('\n', text.find("stddev")))));
  const auto is_header = [](const CsvRow& row) {
    return std::ranges::all_of(std::array{"command", "mean", "stddev", "user", "system"},
                               [&](const char* name) { return contains(row.cells, name); });
  };
  rows.erase(rows.begin(), std::ranges::find_if(rows, is_header));
  return rows;
}

}  // namespace

std::string parameters_outside_command(const Measurement& result) {
  Parameters others = result.parameters;
  std::erase_if(others, [&](const auto& one) {
    return to_text(one.second).empty() || has_substring(result.family, "{" + one.first + "}");
  });
  return spell_parameters(others);
}

bool is_hyperfine_csv(std::string_view text) { return !hyperfine_table(text).empty(); }

Run read_hyperfine_csv(std::string_view text) {
  constexpr std::string_view parameter = "parameter_";
  const std::vector<CsvRow> rows = hyperfine_table(text);
  const Strings& names = rows.front().cells;
  Json results = Json::array();
  for (const CsvRow& row : rows | std::views::drop(1)) {
    if (row.width() > rows.front().width() || row.cells.size() < rows.front().width())
      throw input_error("line {} has {}, and the header has {}", row.line,
                        count_of(row.cells.size(), "cell"), rows.front().width());
    Json& result = results.emplace_back();
    for (std::size_t i = 0; i < row.width(); ++i) {
      if (names[i].starts_with(parameter)) {
        result["parameters"][names[i].substr(parameter.size())] = row.cells[i];
      } else if (!row.cells[i].empty()) {
        // Seconds are never grouped in thousands, so a comma is a spreadsheet's decimal mark.
        result[names[i]] =
            names[i] == "command" ? row.cells[i] : replace_all(row.cells[i], ",", ".");
      }
    }
  }
  const Json document{{"results", results}};
  return read_hyperfine(Field(document));
}

Run read_hyperfine(const Field& document) {
  const std::vector<Field> results = document["results"].items();
  const Strings families = families_of(results);
  Run run;
  double peak_so_far = 0;
  for (std::size_t i = 0; i < results.size(); ++i) {
    auto& measures = run.measurements.emplace_back(read_result(results[i], families[i])).measures;
    const auto memory = measures.find(peak_memory_measure);
    if (memory == measures.end()) continue;
    // hyperfine reports the peak of all its children so far, which may be an earlier command's.
    const double peak = memory->second.stats.find("max").value_or(0);
    if (peak == std::exchange(peak_so_far, peak)) measures.erase(memory);
  }
  return run;
}

}  // namespace benched
