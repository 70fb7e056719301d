// Bencher Metric Format: {benchmark: {measure: {value, lower_value?, upper_value?}}}. In version 1,
// {benchmark: [{parameters?, measures}]}, and a measure may have other figures too, such as p99.
#include "benched/formats/bmf.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "benched/base/unicode.h"
#include "benched/formats/benchmark_name.h"
#include "benched/model/json_values.h"
#include "benched/model/spellings.h"
#include "readers.h"

namespace benched {
namespace {

constexpr std::array<std::string_view, 3> ignore_suffixes{"-bencher-ignore", "_bencher_ignore",
                                                          "BencherIgnore"};
constexpr std::size_t longest_benchmark = 1024;
constexpr std::size_t longest_measure = 64;
constexpr double nanoseconds_per_second = 1e9;

void check_length(const std::string& name, const char* what, std::size_t most) {
  const auto characters = static_cast<std::size_t>(
      std::ranges::count_if(name, [](char byte) { return (byte & 0xC0) != 0x80; }));
  if (characters > 0 && characters <= most) return;
  throw input_error("the {} '{}' has {} characters, and BMF takes 1 to {}", what, shorten(name, 60),
                    characters, most);
}

/// Its name here, and what is known of it.
std::pair<std::string, Measure> describe_measure(const std::string& name) {
  const std::string slug = slug_of(name);
  if (slug == "latency") return {time_measure, blank_measure(time_measure)};
  // Without a unit, which Bencher leaves to each project.
  if (slug == "throughput") return {slug, {"", Better::higher}};
  if (slug == "build-time") return {slug, {"s", Better::lower}};
  if (slug == "file-size") return {slug, {"B", Better::lower}};
  if (name == time_measure) return {name + "#2", {}};
  return {name, blank_measure(name)};
}

Measure read_measure(const Measure& blank, const Field& field, double per_stored_unit) {
  const auto bound = [&](const char* key) {
    return field[key].is_set() ? std::optional(field[key].finite_number() / per_stored_unit)
                               : std::nullopt;
  };
  Measure measure = with_lone_value(blank, field["value"].finite_number() / per_stored_unit);
  const Bounds bounds{bound("lower_value"), bound("upper_value")};
  if (bounds.lower || bounds.upper) measure.bounds = bounds;
  return measure;
}

Json write_measure(const Measure& measure, double value, bool in_nanoseconds) {
  const auto scaled = [&](double stored) {
    if (!in_nanoseconds) return stored;
    // The shortest number that reads back the same, so that 88 does not become 87.99999999999999.
    const double exact = stored * nanoseconds_per_second;
    const double neat = parse_number(fmt::format("{:.15g}", exact)).value_or(exact);
    return neat / nanoseconds_per_second == stored ? neat : exact;
  };
  Json json{{"value", scaled(value)}};
  const Bounds bounds = measure.bounds.value_or(Bounds{});
  if (bounds.lower) json["lower_value"] = scaled(*bounds.lower);
  if (bounds.upper) json["upper_value"] = scaled(*bounds.upper);
  return json;
}

Json write_measures(const Measurement& measurement, const MeasureCatalog& catalog, Sink& sink) {
  Json json = Json::object();
  for (const auto& [name, measure] : measurement.measures) {
    if (name == shared_cpu_time_measure) continue;
    const Metric metric = metric_of(name, catalog);
    const double value = read_metric(measurement, metric).value_or(Reading{}).value;
    if (!std::isfinite(value)) {
      sink.warn(fmt::format("'{}' is left out wherever its {} is not known, or not finite", name,
                            name_of(metric.statistic)));
      continue;
    }
    std::string key = name == time_measure ? "latency" : name;
    if (name == "time#2") key = time_measure;
    if (slug_of(name) == "latency") {
      key = name + "#2";
      sink.warn(fmt::format("in BMF latency is the time, so '{}' is written as '{}'", name, key));
    }
    check_length(key, "measure", longest_measure);
    json[key] = write_measure(measure, value, name == time_measure);
  }
  return json;
}

/// Bencher takes parameters as a set, so their order must not change the id.
Measurement variant_of(const std::string& name, const Field& parameters) {
  Parameters own;
  for (const auto& [key, field] : parameters.members()) {
    // JSON has one kind of number, so 1000.0 is 1000.
    const auto whole = field.json().is_number_float() ? field.integer() : std::nullopt;
    own.emplace_back(key, whole && static_cast<double>(*whole) == field.number() ? Value(*whole)
                                                                                 : field.value());
  }
  std::ranges::sort(own, {}, &Parameters::value_type::first);
  Measurement variant = measurement_named(name);
  variant.name = variant.id += spell_parameters(own);
  std::erase_if(variant.parameters,
                [&](const auto& one) { return parameters[one.first].is_set(); });
  std::ranges::move(own, std::back_inserter(variant.parameters));
  return variant;
}

class BmfReader {
 public:
  void add(std::string name, const Field& parameters, const Field& measures, bool is_v1) {
    bool is_exempt = false;
    for (const std::string_view suffix : ignore_suffixes) {
      if (!name.ends_with(suffix)) continue;
      is_exempt = true;
      name.resize(name.size() - suffix.size());
    }
    check_length(name, "benchmark", longest_benchmark);
    Measurement variant = variant_of(benchmark_names_.unify(name), parameters);
    const auto [position, is_new] = positions_.emplace(variant.id, positions_.size());
    if (is_new) measurements.push_back(std::move(variant));
    Measurement& measurement = measurements[position->second];
    measurement.exempt = measurement.exempt || is_exempt;
    for (const auto& [key, field] : measures.members()) {
      check_length(key, "measure", longest_measure);
      if (!field.is_object()) throw field.is_not("an object with a value");
      for (auto& [stored, measure] : figures_of(measure_names_.unify(key), field, is_v1)) {
        if (measurement.measures.emplace(stored, std::move(measure)).second) continue;
        throw input_error("'{}' has the measure '{}' twice, by its name or its slug{}",
                          measurement.id, key,
                          is_new ? "" : fmt::format("; '{}' is the same benchmark", name));
      }
    }
  }

  std::vector<Measurement> measurements;

 private:
  static std::map<std::string, Measure> figures_of(const std::string& name, const Field& field,
                                                   bool is_v1) {
    const auto [stored, blank] = describe_measure(name);
    const double per_unit = stored == time_measure ? nanoseconds_per_second : 1;
    std::map<std::string, Measure> figures;
    if (!is_v1 || field["value"].is_set()) figures[stored] = read_measure(blank, field, per_unit);
    for (const auto& [figure, value] : field.members()) {
      const bool is_usual =
          figure == "value" ||
          (figures.contains(stored) && (figure == "lower_value" || figure == "upper_value"));
      if (is_v1 && !is_usual)
        figures[fmt::format("{}_{}", stored, figure)] =
            with_lone_value(blank, value.finite_number() / per_unit);
    }
    return figures;
  }

  std::map<std::string, std::size_t> positions_;
  Spellings benchmark_names_;
  Spellings measure_names_;
};

}  // namespace

bool is_bmf(const Field& document) {
  if (!document.is_object()) return false;
  return std::ranges::any_of(document.json(), [](const Json& benchmark) {
    return benchmark.is_structured() && std::ranges::any_of(benchmark, [&](const Json& item) {
             return benchmark.is_array() ? item.contains("measures")
                                         : item.contains("value") || item.contains("lower_value");
           });
  });
}

std::vector<Measurement> read_bmf(const Field& document) {
  BmfReader reader;
  const Json none;
  for (const auto& [name, benchmark] : document.members()) {
    if (!benchmark.is_list()) {
      reader.add(name, Field(none), benchmark, false);
      continue;
    }
    for (const Field& entry : benchmark.items()) {
      if (!entry["measures"].is_object()) throw entry["measures"].is_not("an object");
      if (!entry["measures"].json().empty())
        reader.add(name, entry["parameters"], entry["measures"], true);
    }
  }
  return std::move(reader.measurements);
}

std::string write_bmf(const Run& run, const MeasureCatalog& catalog, Sink& sink) {
  Json json = Json::object();
  Strings left_out;
  for (const Measurement& measurement : run.measurements) {
    if (!measurement.ok()) {
      left_out.push_back(fmt::format("{} ({})", measurement.id, name_of(measurement.status)));
      continue;
    }
    check_length(measurement.id, "benchmark", longest_benchmark);
    json[measurement.id + std::string(measurement.exempt ? ignore_suffixes.front() : "")] =
        write_measures(measurement, catalog, sink);
  }
  if (!left_out.empty()) sink.warn("BMF has no place for " + join_some(left_out));
  return printed(json);
}

}  // namespace benched
