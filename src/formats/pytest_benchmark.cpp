#include <cmath>
#include <nlohmann/json.hpp>

#include "benched/model/metric.h"
#include "readers.h"

namespace benched {
namespace {

/// Outside a repository, the plugin writes words in the place of facts.
std::string known(const Field& field) {
  const std::string text = field.text();
  return contains(Strings{"unknown", "(unknown)", "unversioned", "(detached head)", "HEAD"}, text)
             ? ""
             : text;
}

Identity read_commit(const Field& commit) {
  Identity identity{.name = known(commit["project"]),
                    .revision = known(commit["id"]),
                    .branch = known(commit["branch"]),
                    .commit_date = parse_timestamp(commit["time"].text())};
  if (!identity.revision.empty()) identity.dirty = commit["dirty"].flag();
  return identity;
}

Machine read_machine_info(const Field& info) {
  const Field cpu = info["cpu"];
  return {.id = info["node"].text(),
          .cpu_model = known(cpu["brand_raw"].is_set() ? cpu["brand_raw"] : cpu["brand"]),
          .cores = cpu["count"].integer(),
          .architecture = info["machine"].text(),
          .os = info["system"].text(),
          .kernel = info["release"].text()};
}

}  // namespace

Executable& set_python(Run& run, const std::string& implementation, const std::string& version) {
  const Executable python{.name = "python",
                          .compiler = to_lower(implementation) == "pypy" ? "pypy" : "python",
                          .compiler_version = version,
                          .isolation = Isolation::executable};
  for (Measurement& measurement : run.measurements) measurement.executable = python.name;
  run.header.environment.executables = {python};
  return run.header.environment.executables.front();
}

Measurement pytest_measurement(const std::string& node, const Field& group,
                               const Field& parameters) {
  // What is in the brackets may hold anything, `::` too.
  const std::size_t bracket = node.find('[', node.find("::") + 1);
  const std::size_t scope = node.rfind("::", bracket);
  const std::size_t start = scope == std::string::npos ? 0 : scope + 2;
  Measurement measurement{.id = node,
                          .name = node.substr(start),
                          .family = node.substr(0, bracket).substr(start),
                          .group = group.text()};
  for (const auto& [key, value] : parameters.members()) {
    measurement.parameters.emplace_back(key, value.value());
  }
  return measurement;
}

void add_pytest_time(Measurement& measurement, const Field& stats, const Field& samples) {
  if (!stats["median"].is_set() && !stats["mean"].is_set())
    throw stats["median"].is_not("a number");
  Measure time = blank_measure(time_measure);
  for (const char* name : {"min", "max", "mean", "median", "stddev", "q1", "q3"}) {
    if (stats[name].is_set()) time.stats[name] = stats[name].number();
  }
  time.samples = samples.numbers();
  summarize(time);
  measurement.repetitions = stats["rounds"].integer().value_or(std::ssize(time.samples));
  measurement.iterations.assign(time.samples.size(), stats["iterations"].integer().value_or(1));
  measurement.measures[time_measure] = std::move(time);
}

Run read_pytest_benchmark(const Field& document) {
  Run run;
  for (const Field& row : document["benchmarks"].items()) {
    const Field node = row["fullname"].is_set() ? row["fullname"] : row["name"];
    Measurement measurement = pytest_measurement(node.required_text(), row["group"], row["params"]);
    add_pytest_time(measurement, row["stats"], row["stats"]["data"]);
    for (const auto& [name, value] : row["extra_info"].members()) {
      if (!value.any_number()) continue;
      measurement.measures[is_reserved_name(name) ? name + "#2" : name] =
          with_lone_value({}, value.number());
    }
    run.measurements.push_back(std::move(measurement));
  }
  const Field machine = document["machine_info"];
  RunHeader& header = run.header;
  header.started_at = document["datetime"].date().value_or(Timestamp{});
  header.suite = header.subject = read_commit(document["commit_info"]);
  header.machine = read_machine_info(machine);
  header.provenance.host_name = header.machine.id;
  set_python(run, machine["python_implementation"].text(), machine["python_version"].text());
  return run;
}

}  // namespace benched
