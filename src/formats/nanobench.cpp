// What nanobench's templates `json` and `csv` write. Its times are seconds an iteration, and an
// iteration handles a batch of units. Its own table shows them for one unit, and so does benched.
#include <nlohmann/json.hpp>

#include "csv.h"
#include "readers.h"

namespace benched {
namespace {

/// Each measure here, and its names in the JSON and in the CSV.
constexpr std::array<std::array<const char*, 3>, 5> nanobench_measures{
    {{"time", "elapsed", "elapsed"},
     {"instructions", "instructions", "instructions"},
     {"cycles", "cpucycles", ""},
     {"branches", "branchinstructions", "branches"},
     {"branch_misses", "branchmisses", "branch misses"}}};

Measurement named_result(const Field& result) {
  std::string name = result["name"].required_text();
  if (result["complexityN"].number() > 0)
    name += fmt::format("/{}", result["complexityN"].number());
  Measurement measurement = measurement_named(name);
  const std::string title = result["title"].text();
  if (!title.empty() && title != "benchmark") {
    measurement.group = title;
    measurement.id = fmt::format("{}::{}", title, name);
  }
  return measurement;
}

Measurement read_nanobench_result(const Field& result) {
  Measurement measurement = named_result(result);
  const double batch = result["batch"].is_set() ? result["batch"].finite_number() : 1;
  if (batch <= 0) throw result["batch"].is_not("a positive number");
  const std::vector<Field> epochs = result["measurements"].items();
  for (const auto& [name, key, column] : nanobench_measures) {
    Measure measure = blank_measure(name);
    const Field median = result[fmt::format("median({})", key)];
    // A counter that the kernel did not offer is written as zero.
    if (std::string_view(name) != time_measure && !(median.number() > 0)) continue;
    for (const Field& epoch : epochs) measure.samples.push_back(epoch[key].finite_number() / batch);
    if (epochs.empty()) measure = with_lone_value(measure, median.finite_number() / batch);
    summarize(measurement.measures[name] = measure);
  }
  for (const Field& epoch : epochs)
    measurement.iterations.push_back(epoch["iterations"].integer().value_or(1));
  measurement.repetitions = std::ssize(epochs);
  return measurement;
}

std::vector<CsvRow> nanobench_table(std::string_view text) {
  return table_with(text, {"error %", "name", "batch", "elapsed"});
}

}  // namespace

bool is_nanobench(const Field& document) {
  return document["results"].at(0)["median(elapsed)"].is_set();
}

Run read_nanobench(const Field& document) {
  Run run;
  for (const Field& result : document["results"].items())
    run.measurements.push_back(read_nanobench_result(result));
  return run;
}

bool is_nanobench_csv(std::string_view text) { return !nanobench_table(text).empty(); }

Run read_nanobench_csv(std::string_view text) {
  Json results = Json::array();
  for (auto& row : records_of(nanobench_table(text),
                              {"batch", "elapsed", "instructions", "branches", "branch misses"})) {
    Json& result = results.emplace_back(
        Json{{"title", row["title"]}, {"name", row["name"]}, {"batch", row["batch"]}});
    for (const auto& [name, key, column] : nanobench_measures) {
      if (*column != '\0' && !row[column].empty())
        result[fmt::format("median({})", key)] = row[column];
    }
  }
  const Json document{{"results", results}};
  return read_nanobench(Field(document));
}

}  // namespace benched
