#include "benchmark_rows.h"

#include <cmath>
#include <tuple>

#include "benched/base/error.h"
#include "benched/base/version.h"
#include "benched/formats/benchmark_name.h"
#include "benched/model/metric.h"
#include "record_fields.h"

namespace benched {
namespace {

constexpr std::array heap_counters{"max_bytes_used", "total_allocated_bytes", "net_heap_growth"};

/// A row's fields that say which benchmark it belongs to, and the others.
struct Row {
  std::string name;
  /// Empty for a sample.
  std::string aggregate;
  std::int64_t family_index = -1;
  std::int64_t instance_index = -1;
  std::optional<std::int64_t> threads;
  std::int64_t repetitions = 0;
  Record rest;
};

/// A script or a spreadsheet that rewrites the file may put them in quotes.
void unquote_numbers(Record& record) {
  constexpr std::array words{"name",  "run_name", "run_type",      "aggregate_name",
                             "label", "big_o",    "error_message", "skip_message"};
  for (auto& [key, value] : record) {
    const auto* text = std::get_if<std::string>(&value);
    if (const auto number =
            text != nullptr && !contains(words, key) ? parse_number(trim(*text)) : std::nullopt)
      value = *number;
  }
}

Row identify(Record record) {
  Row row;
  unquote_numbers(record);
  const std::string shown_name = take_text(record, "name");
  row.name = take_text(record, "run_name");
  if (row.name.empty()) row.name = shown_name;
  if (row.name.empty()) throw input_error("a row in \"benchmarks\" has no name");
  if (take_text(record, "run_type") == "aggregate") {
    row.aggregate = take_text(record, "aggregate_name");
  } else {
    take_integer(record, "repetition_index");
  }
  row.family_index = take_integer(record, "family_index").value_or(-1);
  row.instance_index = take_integer(record, "per_family_instance_index").value_or(-1);
  row.threads = take_integer(record, "threads");
  row.repetitions = take_integer(record, "repetitions").value_or(0);
  row.rest = std::move(record);
  return row;
}

/// Times are divided by this, which rounds better than multiplying by its inverse.
double take_units_per_second(Row& row) {
  static const std::map<std::string, double> units{{"ns", 1e9}, {"us", 1e6}, {"ms", 1e3}, {"s", 1}};
  const std::string unit = take_text(row.rest, "time_unit");
  const auto found = units.find(unit);
  if (found != units.end()) return found->second;
  throw input_error("{} has the time_unit '{}', where ns, us, ms or s is expected", row.name, unit);
}

void add_readings(Row& row, Measurement& measurement, Sink& sink) {
  const auto record = [&](const std::string& name, const Measure& blank, double value) {
    Measure& measure = measurement.measures.emplace(name, blank).first->second;
    (row.aggregate.empty() ? measure.samples.emplace_back() : measure.stats[row.aggregate]) = value;
  };
  const double units_per_second = take_units_per_second(row);
  const bool is_fraction = take_text(row.rest, "aggregate_unit") == "percentage";
  const double divisor = is_fraction ? 1 : units_per_second;
  const auto wall_time = take_number(row.rest, "real_time");
  if (!wall_time) throw input_error("{} has no number as its real_time", row.name);
  if (*wall_time < 0 && row.aggregate.empty())
    throw input_error("{} has a negative real_time", row.name);
  if (!take_text(row.rest, "iterations").empty())
    throw input_error("{} has text as its iterations", row.name);
  record(time_measure, {"s", Better::lower}, *wall_time / divisor);
  if (const auto cpu_time = take_number(row.rest, "cpu_time")) {
    record(cpu_time_measure, {"s", Better::lower}, *cpu_time / divisor);
  }
  const std::int64_t iterations = take_integer(row.rest, "iterations").value_or(0);
  if (row.aggregate.empty()) measurement.iterations.push_back(iterations);
  // On an aggregate it counts the repetitions.
  measurement.repetitions =
      measurement.iterations.empty() ? iterations : std::ssize(measurement.iterations);
  if (std::string label = take_text(row.rest, "label"); !label.empty()) {
    measurement.label = std::move(label);
  }
  for (const auto& [key, value] : row.rest) {
    const auto number = as_number(value);
    if (!number) continue;
    const std::string name = with_free_suffix(key, is_reserved_name);
    if (name != key) {
      sink.warn(
          fmt::format("the counter '{}' has a built-in name, and is kept as '{}'", key, name));
    }
    record(name, blank_measure(name), *number);
  }
}

void add_row(Row& row, Measurement& measurement, Sink& sink) {
  if (take_flag(row.rest, "error_occurred")) {
    measurement.status = MeasurementStatus::error;
    measurement.message = take_text(row.rest, "error_message");
  } else if (take_flag(row.rest, "skipped")) {
    if (!measurement.ok()) return;
    measurement.status = MeasurementStatus::skipped;
    measurement.message = take_text(row.rest, "skip_message");
  } else {
    add_readings(row, measurement, sink);
  }
}

void add_fit(Row& row, Complexity& fit) {
  if (row.aggregate == "RMS") {
    fit.rms = take_number(row.rest, "rms");
    return;
  }
  const double units_per_second = take_units_per_second(row);
  fit.big_o = take_text(row.rest, "big_o");
  fit.real_coefficient = take_number(row.rest, "real_coefficient").value_or(NAN) / units_per_second;
  fit.cpu_coefficient = take_number(row.rest, "cpu_coefficient").value_or(NAN) / units_per_second;
}

/// Before 1.5.5 there is no index, and a fit has its family's name without the arguments.
std::string family_key(const Row& row) {
  if (row.family_index >= 0) return std::to_string(row.family_index);
  const BenchmarkName parsed = parse_benchmark_name(row.name, std::nullopt);
  return registration_of({.family = parsed.family, .parameters = parsed.parameters});
}

/// Before 1.9.2 the library wrote freed memory for all but the last repetition.
void drop_garbage_heap_samples(Measurement& measurement) {
  for (const char* name : heap_counters) {
    const auto found = measurement.measures.find(name);
    if (found == measurement.measures.end() || found->second.samples.empty()) continue;
    std::vector<double>& samples = found->second.samples;
    samples.erase(samples.begin(), samples.end() - 1);
  }
}

}  // namespace

std::vector<Measurement> read_rows(BenchmarkDocument document, const Executable& executable,
                                   Sink& sink) {
  // The indexes tell equal names apart, and undo the shuffling of random interleaving.
  std::map<std::tuple<std::int64_t, std::int64_t, std::size_t>, std::vector<Row>> benchmarks;
  std::map<std::string, std::size_t> first_seen;
  std::map<std::string, Complexity> fits;
  mark_suffix_aggregates(document.rows);
  for (Record& record : document.rows) {
    Row row = identify(std::move(record));
    if (row.aggregate == "BigO" || row.aggregate == "RMS") {
      add_fit(row, fits[family_key(row)]);
      continue;
    }
    const std::size_t position = first_seen.emplace(row.name, first_seen.size()).first->second;
    auto& rows = benchmarks[{row.family_index, row.instance_index, position}];
    rows.push_back(std::move(row));
  }

  // With repetitions, the library also fits a lone benchmark, through points that all have one N.
  std::map<std::string, std::size_t> members;
  for (const auto& [key, rows] : benchmarks)
    members[fits.empty() ? "" : family_key(rows.front())] += 1;
  std::erase_if(fits, [&](const auto& fit) { return members[fit.first] < 2; });

  MeasurementNamer namer(executable.name, sink);
  std::vector<Measurement> measurements;
  for (auto& [key, rows] : benchmarks) {
    const Row& first = rows.front();
    Measurement& measurement = measurements.emplace_back(namer.next(first.name, first.threads));
    for (Row& row : rows) add_row(row, measurement, sink);
    // Of aggregates alone, only their count tells of a failure, and only in newer releases.
    const bool lacks_some = measurement.ok() && measurement.repetitions < first.repetitions;
    if (lacks_some && document.truncated) {
      measurement.status = MeasurementStatus::error;
      measurement.message = fmt::format("incomplete: the output ends after {} of {} repetitions",
                                        measurement.repetitions, first.repetitions);
    } else if (lacks_some && measurement.iterations.empty() && measurement.repetitions > 1) {
      measurement.status = MeasurementStatus::error;
      measurement.message = fmt::format("only {} of {} repetitions gave a result",
                                        measurement.repetitions, first.repetitions);
    }
    if (version_before(executable.library_version, 1, 9, 2)) drop_garbage_heap_samples(measurement);
    for (auto& [name, measure] : measurement.measures) summarize(measure);
    const auto fit = fits.empty() ? fits.end() : fits.find(family_key(first));
    if (fit != fits.end()) measurement.complexity = fit->second;
  }
  return measurements;
}

}  // namespace benched
