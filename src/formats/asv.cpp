// airspeed velocity's results, versions 1 and 2: a file for each commit and environment.
#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "benched/base/hash.h"
#include "benched/base/units.h"
#include "benched/formats/benchmark_name.h"
#include "benched/formats/loose_json.h"
#include "benched/os/secrets.h"
#include "readers.h"

namespace benched {
namespace {

constexpr std::size_t most_combinations = 100'000;

/// One benchmark's entry, in either version.
class AsvRow {
 public:
  AsvRow(const Field& document, const std::string& name, Field entry)
      : entry_(std::move(entry)), started_at_(document["started_at"][name]) {
    for (const Field& column : document["result_columns"].items())
      columns_.push_back(column.text());
  }

  [[nodiscard]] Field column(const std::string& name) const {
    if (!columns_.empty()) return entry_.at(std::ranges::find(columns_, name) - columns_.begin());
    if (name == "started_at") return started_at_;
    return name == "result" && !entry_.is_object() ? entry_ : entry_[name];
  }

  /// One value may stand for all the combinations.
  [[nodiscard]] Field cell(const std::string& name, std::size_t combination) const {
    return column(name).is_list() ? column(name).at(combination) : column(name);
  }

  [[nodiscard]] Field statistic(const std::string& name, std::size_t combination) const {
    if (!columns_.empty()) return cell("stats_" + name, combination);
    const Field stats = cell("stats", combination);
    return name.starts_with("ci_99") ? stats["ci_99"].at(name.ends_with('a') ? 0 : 1) : stats[name];
  }

  [[nodiscard]] std::vector<double> samples(std::size_t combination) const {
    const Field all = column("samples");
    const bool is_flat = all.at(0).is_set() && !all.at(0).is_list();
    return (is_flat ? all : all.at(combination)).numbers();
  }

 private:
  Field entry_;
  Field started_at_;
  Strings columns_;
};

Value from_python_repr(const std::string& text) {
  if (text == "None") return {};
  if (text == "True" || text == "False") return text == "True";
  const std::size_t start = text.starts_with("u'") ? 1 : 0;
  const bool is_quoted = text.size() >= start + 2 && text[start] == text.back() &&
                         (text.back() == '\'' || text.back() == '"');
  return is_quoted ? text.substr(start + 1, text.size() - start - 2) : parse_value(text);
}

/// The last axis changes fastest.
std::vector<Parameters> combinations(const Field& axes, const Field& names) {
  const std::vector<Field> all = axes.items();
  const bool has_names = names.items().size() == all.size();
  std::vector<Parameters> found(1);
  for (std::size_t i = 0; i < all.size(); ++i) {
    std::vector<Value> values;
    for (const Field& value : all[i].items()) values.push_back(from_python_repr(value.text()));
    if (found.size() * values.size() > most_combinations) {
      throw axes.is_not(fmt::format("at most {} combinations", most_combinations));
    }
    found = combine(found, has_names ? names.at(i).text() : fmt::format("arg{}", i), values);
  }
  return found;
}

/// From benchmarks.json, or else from the prefix that asv knows the benchmark's kind by.
std::pair<std::string, Measure> describe_measure(const std::string& name, const Field& described) {
  const std::string function = to_lower(name.substr(name.rfind('.') + 1));
  const std::string type = described["type"].is_set() ? described["type"].text() : function;
  const std::string unit = described["unit"].text();
  if (type.starts_with("peakmem")) return {peak_memory_measure, blank_measure(peak_memory_measure)};
  if (type.starts_with("mem")) return {"memory", {"B", Better::lower}};
  if (type.starts_with("time") || unit == "seconds") {
    return {time_measure, blank_measure(time_measure)};
  }
  // Named after its unit, so that each kind of tracked value can be given its own direction.
  if (unit.empty() || unit == "unit") return {"value", {}};
  return {unit, {unit == "bytes" ? "B" : unit}};
}

void add_result(const AsvRow& row, std::size_t at, const std::pair<std::string, Measure>& kind,
                Measurement& measurement) {
  const Field result = row.cell("result", at);
  if (!result.is_set() || result.is_non_finite()) {
    measurement.status = result.is_set() ? MeasurementStatus::skipped : MeasurementStatus::error;
    measurement.message =
        result.is_set() ? "asv skipped it" : "it failed in asv, which keeps no cause";
    return;
  }
  Measure& measure = measurement.measures[kind.first] = kind.second;
  measure.samples = row.samples(at);
  measurement.repetitions = row.statistic("repeat", at).integer().value_or(1);
  measurement.iterations.assign(measure.samples.size(),
                                row.statistic("number", at).integer().value_or(1));
  if (measure.samples.empty() && !row.statistic("repeat", at).is_set()) {
    measure = with_lone_value(measure, result.number());
  }
  summarize(measure);
  measure.stats["median"] = result.number();
  const auto finite = [&](const char* name) {
    const double value = row.statistic(name, at).number();
    return std::isfinite(value) ? std::optional(value) : std::nullopt;
  };
  if (const auto quartile = finite("q_25")) measure.stats["q1"] = *quartile;
  if (const auto quartile = finite("q_75")) measure.stats["q3"] = *quartile;
  const Bounds bounds{finite("ci_99_a"), finite("ci_99_b")};
  if (bounds.lower || bounds.upper) measure.bounds = bounds;
}

void add_benchmark(const std::string& name, const AsvRow& row, const Field& described, Run& run) {
  const std::vector<Parameters> all = combinations(row.column("params"), described["param_names"]);
  const Field results = row.column("result");
  const std::size_t count = results.is_list() ? results.items().size() : 1;
  if (results.is_set() && count != all.size() && (count != 1 || results.at(0).is_set())) {
    throw results.is_not(fmt::format("one value for each of {} combinations", all.size()));
  }
  for (std::size_t at = 0; at < all.size(); ++at) {
    const std::string id = name + spell_parameters(all[at]);
    add_result(row, at, describe_measure(name, described),
               run.measurements.emplace_back(Measurement{id, id, name, "", all[at]}));
  }
  const auto start = row.column("started_at").date();
  if (!start) return;
  RunHeader& header = run.header;
  if (header.started_at == Timestamp{} || *start < header.started_at) header.started_at = *start;
  header.ended_at = std::max(header.ended_at, *start);
}

Machine read_asv_machine(const Field& facts) {
  const Strings system = split_words(facts["os"].text());
  Machine machine{.id = facts["machine"].text(),
                  .named = facts["machine"].is_set(),
                  .cpu_model = facts["cpu"].text(),
                  .cores = parse_integer(facts["num_cpu"].text()),
                  .architecture = facts["arch"].text(),
                  .os = system.empty() ? "" : system[0],
                  .kernel = system.size() > 1 ? system[1] : ""};
  Quantity memory = parse_quantity(facts["ram"].text()).value_or(Quantity{});
  // Without a unit it is bytes, or KiB from an older asv.
  if (memory.unit.empty() && memory.value > 1 << 16) {
    memory = {memory.value * (memory.value < 1 << 30 ? 1024 : 1), "B"};
  }
  if (memory.unit == "B" && memory.value < 1e18) machine.memory_bytes = std::llround(memory.value);
  return machine;
}

std::string subject_version(const Field& document, const std::string& name) {
  Strings known;
  for (const char* table : {"params", "requirements", "env_vars"}) {
    if (!document[table][name].text().empty()) return document[table][name].text();
    for (const auto& [key, value] : document[table].members()) known.push_back(key);
  }
  throw input_error("--subject-version-param: its environment has no value for '{}'; it has {}",
                    name, join(known, ", "));
}

void read_environment(const Field& document, const std::string& version_param, Run& run) {
  const std::string python = document["python"].text();
  // It may be a path, or "pypy3.9".
  const std::size_t digit =
      std::min(python.find_first_of("0123456789", python.rfind('/') + 1), python.size());
  Labels& requirements =
      set_python(run, has_substring(python, "pypy") ? "pypy" : "", python.substr(digit))
          .requirements;
  for (const auto& [name, version] : document["requirements"].members()) {
    if (name != version_param) requirements[name] = version.text();
  }
  for (const auto& [name, value] : document["env_vars"].members()) {
    // They tell environments apart, and may be secrets.
    if (name != version_param) requirements["$" + name] = sha256(value.text()).substr(0, 4);
  }
}

}  // namespace

Run read_asv(const Field& document, const Field& suite, const ReadOptions& options, Sink& sink) {
  const auto version = document["version"].integer().value_or(1);
  if (version != 1 && version != 2) throw document["version"].is_not("1 or 2");
  if (!suite.is_set()) {
    sink.warn(
        "asv's benchmarks.json is not above the machine's folder, so parameters have no names; "
        "import the whole results folder instead, after deleting any run imported without it");
  }
  Run run;
  for (const auto& [name, entry] : document["results"].members()) {
    const AsvRow row(document, name, entry);
    const Field measured =
        version == 1 ? document["benchmark_version"][name] : row.column("version");
    const Field current = suite[name]["version"];
    if (measured.is_set() && current.is_set() && measured.text() != current.text()) {
      sink.warn(fmt::format("results from another version of {} are left out, as asv does", name));
    } else {
      add_benchmark(name, row, suite[name], run);
    }
  }
  RunHeader& header = run.header;
  header.suite = options.asv_project;
  header.suite.revision = document["commit_hash"].required_text();
  header.suite.commit_date = document["date"].date();
  header.subject = header.suite;
  if (!options.subject_version_param.empty()) {
    header.subject.version = subject_version(document, options.subject_version_param);
  }
  if (header.started_at == Timestamp{}) {
    header.started_at = header.suite.commit_date.value_or(Timestamp{});
  }
  header.machine = read_asv_machine(document["params"]);
  read_environment(document, options.subject_version_param, run);
  return run;
}

Identity read_asv_config(const fs::path& file) {
  const std::string text = os::read_file(file);
  return at_place(file.native(), [&] {
    const Json json = parse_handwritten_json(text);
    const Field config(json);
    const std::string repository = config["repo"].text();
    const bool is_remote = has_substring(repository, ":");
    return Identity{.name = config["project"].required_text(),
                    .repository = os::without_credentials(is_remote ? repository
                                                                    : config["project_url"].text()),
                    .branch = config["branches"].items().size() == 1 &&
                                      config["branches"].at(0).text() != "HEAD"
                                  ? config["branches"].at(0).text()
                                  : ""};
  });
}

}  // namespace benched
