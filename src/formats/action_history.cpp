// github-action-benchmark's data.js, which has every run of every suite with its commit, and the
// custom JSON that the action takes for one run.
#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "benched/base/units.h"
#include "benched/os/secrets.h"
#include "benchmark_rows.h"
#include "readers.h"

namespace benched {
namespace {

/// The number after `label` in the free text that the action keeps beside a value.
std::optional<double> extra_number(const Field& bench, const std::string& label) {
  for (const std::string& line : split_lines(bench["extra"].text())) {
    if (line.starts_with(label)) return parse_number(split(line.substr(label.size()), ' ').front());
  }
  return std::nullopt;
}

/// These are Google Benchmark's own rows, aggregates and all, so its reader takes them.
std::vector<Measurement> read_google_rows(const Field& benches, const std::string& suite,
                                          Sink& sink) {
  BenchmarkDocument document;
  for (const Field& bench : benches.items()) {
    const std::string name = bench["name"].required_text();
    if (name.ends_with("_BigO") || name.ends_with("_RMS")) continue;
    Record row{{"name", name},
               {"real_time", bench["value"].number()},
               {"time_unit", split(bench["unit"].text(), '/').front()}};
    for (const auto& [label, key] : {std::pair("cpu: ", "cpu_time"),
                                     {"iterations: ", "iterations"},
                                     {"threads: ", "threads"}}) {
      if (const auto number = extra_number(bench, label)) row.emplace_back(key, *number);
    }
    // The action drops the flags that tell an error from a skip, and keeps their time of 0.
    if (extra_number(bench, "iterations: ") == 0) {
      row.emplace_back("skipped", true);
      row.emplace_back("skip_message", std::string("it ran no iteration"));
    }
    document.rows.push_back(std::move(row));
  }
  return read_rows(std::move(document), {.name = suite}, sink);
}

std::optional<double> seconds_in(const std::string& unit) {
  static const std::map<std::string, std::string> spelled_out{
      {"sec", "s"},   {"secs", "s"},          {"second", "s"},   {"seconds", "s"},
      {"msec", "ms"}, {"milliseconds", "ms"}, {"usec", "us"},    {"microseconds", "us"},
      {"nsec", "ns"}, {"nanoseconds", "ns"},  {"minutes", "min"}};
  const auto found = spelled_out.find(to_lower(unit));
  const auto one = parse_quantity("1 " + (found != spelled_out.end() ? found->second : unit));
  // Alone, these letters are as likely metres, days or watts.
  const bool is_clear = !contains(Strings{"m", "d", "w"}, unit);
  return one && is_time(one->unit) && is_clear ? std::optional(one->value) : std::nullopt;
}

/// Seconds for one operation, from a unit such as ms, ns/iter or ops/sec.
std::optional<double> as_time(double value, const std::string& unit) {
  const Strings parts = split(unit, '/');
  const auto counts_calls = [](const std::string& word) {
    return contains(Strings{"op", "ops", "iter", "iters", "iteration", "iterations"},
                    to_lower(word));
  };
  if (parts.size() > 2) return std::nullopt;
  if (const auto seconds = seconds_in(parts[0]);
      seconds && (parts.size() == 1 || counts_calls(parts[1]))) {
    return value * *seconds;
  }
  const auto period =
      parts.size() == 2 && counts_calls(parts[0]) ? seconds_in(parts[1]) : std::nullopt;
  return period ? std::optional(*period / value) : std::nullopt;
}

std::pair<std::string, Measure> read_value(double value, const std::string& unit,
                                           const std::string& tool) {
  const bool is_rate = unit.ends_with("/s") || unit.ends_with("/sec");
  const bool wants_more =
      tool == "customBiggerIsBetter" || (is_rate && tool != "customSmallerIsBetter");
  if (const auto seconds = as_time(value, unit)) {
    const bool wants_longer =
        tool == "customBiggerIsBetter" && !unit.starts_with("op") && !unit.starts_with("iter");
    return {time_measure,
            with_lone_value({"s", wants_longer ? Better::higher : Better::lower}, *seconds)};
  }
  const Quantity one =
      parse_quantity("1 " + (to_lower(unit) == "bytes" ? "B" : unit)).value_or(Quantity{});
  // Without a tool, only the unit can tell.
  const bool is_known = !tool.empty() || is_rate || one.unit == "B";
  const auto better =
      is_known ? std::optional(wants_more ? Better::higher : Better::lower) : std::nullopt;
  if (one.unit == "B") return {"size", with_lone_value({"B", better}, value * one.value)};
  if (one.unit == "B/s")
    return {"bytes_per_second", with_lone_value({"B/s", better}, value * one.value)};
  return {unit.empty() ? "value" : unit, with_lone_value({unit, better}, value)};
}

std::vector<Measurement> read_other_rows(const Field& benches, const std::string& suite,
                                         const std::string& tool) {
  std::vector<Measurement> measurements;
  for (const Field& bench : benches.items()) {
    const std::string name = bench["name"].required_text();
    const Strings columns = split(bench["unit"].text(), '\t');
    const std::string unit = trim(columns.front());
    // Go's measures come as further entries, named "NAME - UNIT".
    const bool is_further =
        !measurements.empty() && name == measurements.back().name + " - " + unit;
    if (!is_further) {
      const Json null;
      Measurement& added = measurements.emplace_back(
          tool == "pytest" ? pytest_measurement(name, Field(null), Field(null))
                           : measurement_named(name));
      added.group = suite;
      if (tool != "pytest" && !suite.empty()) added.id = fmt::format("{}::{}", suite, name);
    }
    auto& measures = measurements.back().measures;
    measures.insert(read_value(bench["value"].number(), unit, tool));
    // Older releases keep them only in the unit: "ns/op\t 48 B/op".
    for (const std::string& column : columns) {
      const Strings words = split(trim(column), ' ');
      const auto value = parse_number(words.front());
      if (value && words.size() == 2) measures.insert(read_value(*value, words.back(), tool));
    }
  }
  return measurements;
}

Run read_entry(const Field& entry, const std::string& suite, const std::string& repository,
               Sink& sink) {
  const std::string tool = entry["tool"].text();
  const Field commit = entry["commit"];
  if (!entry["benches"].is_list()) throw entry["benches"].is_not("a list");
  Run run{.measurements = tool == "googlecpp" ? read_google_rows(entry["benches"], suite, sink)
                                              : read_other_rows(entry["benches"], suite, tool)};
  RunHeader& header = run.header;
  // Sorted keys, since the action has reordered them between its releases.
  header.run_id = id_from_content(suite + "\n" + nlohmann::json(entry.json()).dump());
  header.started_at = entry["date"].date().value_or(Timestamp{});
  header.subject = {.repository = repository,
                    .revision = commit["id"].text(),
                    .commit_date = parse_timestamp(commit["timestamp"].text()),
                    .commit_subject = trim(split(commit["message"].text(), '\n').front())};
  header.suite = header.subject;
  header.suite.name = suite;
  header.environment.executables = {{.name = suite, .isolation = Isolation::executable}};
  return run;
}

}  // namespace

bool is_action_entries(const Field& document) {
  const Field first = document.at(0);
  return first["name"].json().is_string() && first["unit"].json().is_string() &&
         first["value"].is_set();
}

std::vector<Measurement> read_action_entries(const Field& document) {
  return read_other_rows(document, "", "");
}

std::vector<Run> read_action_history(const Field& document, Sink& sink) {
  const std::string repository = os::without_credentials(document["repoUrl"].text());
  std::vector<Run> runs;
  for (const auto& [suite, entries] : document["entries"].members()) {
    for (const Field& entry : entries.items()) {
      Run run = read_entry(entry, suite, repository, sink);
      if (!run.measurements.empty()) runs.push_back(std::move(run));
    }
  }
  return runs;
}

}  // namespace benched
