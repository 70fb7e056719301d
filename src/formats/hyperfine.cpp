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

std::vector<CsvRow> hyperfine_table(std::string_view text) {
  return table_with(text, {"stddev", "command", "mean", "user", "system"});
}

/// Version 2 has an object for each run, and a summary of each metric.
Json in_first_version(const Field& result) {
  Json flat{{"command", result[result["name"].is_set() ? "name" : "command"].json()}};
  const Field summary = result["summary"];
  for (const auto& [name, value] : summary["time_wall_clock"].members()) flat[name] = value.json();
  flat.update({{"user", summary["time_user"]["mean"].json()},
               {"system", summary["time_system"]["mean"].json()}});
  for (const auto& [name, value] : result["parameters"].members())
    flat["parameters"][name] = (value.is_object() ? value["value"] : value).json();
  for (const Field& run : result["measurements"].items()) {
    flat["times"].push_back(run["time_wall_clock"]["value"].finite_number());
    if (const Field memory = run["memory_peak_resident"]["value"]; memory.is_set())
      flat["memory_usage_byte"].push_back(memory.finite_number());
    if (run.json().contains("exit_code")) flat["exit_codes"].push_back(run["exit_code"].json());
  }
  return flat;
}

Run read_results(const Field& list) {
  const std::vector<Field> results = list.items();
  const Strings families = families_of(results);
  Run run;
  for (std::size_t i = 0; i < results.size(); ++i)
    run.measurements.push_back(read_result(results[i], families[i]));
  return run;
}

Run read_second_version(const Field& document) {
  Json results = Json::array();
  for (const Field& result : document["results"].items())
    results.push_back(in_first_version(result));
  Run run = read_results(Field(results, "results"));
  const Field metadata = document["metadata"];
  run.header.started_at = metadata["start_time"].date().value_or(Timestamp{});
  run.header.machine.architecture = metadata["platform"]["architecture"].text();
  return run;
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
  const std::vector<CsvRow> table = hyperfine_table(text);
  Json results = Json::array();
  for (const auto& row :
       records_of(table, {"mean", "stddev", "median", "user", "system", "min", "max"})) {
    Json& result = results.emplace_back();
    // The parameters keep the order of their columns.
    for (const std::string& name : table.front().cells) {
      if (!row.contains(name)) continue;
      if (name.starts_with(parameter)) {
        result["parameters"][name.substr(parameter.size())] = row.at(name);
      } else {
        result[name] = row.at(name);
      }
    }
  }
  const Json document{{"results", results}};
  return read_hyperfine(Field(document));
}

Run read_hyperfine(const Field& document) {
  const std::int64_t version = document["schema_version"].integer().value_or(1);
  if (version > 2)
    throw document["schema_version"].is_not("a version of hyperfine's JSON that is known");
  if (version == 2) return read_second_version(document);
  Run run = read_results(document["results"]);
  double peak_so_far = 0;
  for (Measurement& measurement : run.measurements) {
    auto& measures = measurement.measures;
    const auto memory = measures.find(peak_memory_measure);
    if (memory == measures.end()) continue;
    // Version 1 reports the peak of all its children so far, which may be an earlier command's.
    const double peak = memory->second.stats.find("max").value_or(0);
    if (peak == std::exchange(peak_so_far, peak)) measures.erase(memory);
  }
  return run;
}

}  // namespace benched
