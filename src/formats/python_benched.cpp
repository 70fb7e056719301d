// The run documents of the Python package of this name, which wraps pytest-benchmark.
#include <cmath>
#include <nlohmann/json.hpp>

#include "benched/base/hash.h"
#include "benched/formats/benchmark_name.h"
#include "benched/os/secrets.h"
#include "readers.h"

namespace benched {
namespace {

Labels read_labels(const Field& field) {
  Labels labels;
  for (const auto& [key, value] : field.members()) labels[key] = to_text(value.value());
  return labels;
}

Identity read_identity(const Field& field) {
  return {.name = field["name"].text(),
          .repository = os::without_credentials(field["repository"].text()),
          .version = field["version"].text(),
          .revision = field["revision"].text(),
          .branch = field["branch"].text(),
          .dirty = field["dirty"].flag(),
          .labels = read_labels(field["labels"])};
}

Machine read_machine(const Field& field) {
  const Field facts = field["metadata"];
  Machine machine{.id = field["id"].text(),
                  .cores = facts["cpu_count"].integer(),
                  .architecture = facts["architecture"].text(),
                  .os = facts["system"].text(),
                  .kernel = facts["release"].text()};
  // Python's "processor" is often only the architecture again.
  if (facts["processor"].text() != machine.architecture)
    machine.cpu_model = facts["processor"].text();
  if (const double gibibytes = facts["memory_gib"].number(); gibibytes > 0 && gibibytes < 1e9) {
    machine.memory_bytes = std::llround(gibibytes * (1 << 30));
  }
  return machine;
}

void add_row(const Field& row, Measurement& measurement) {
  const Field stats = row["stats"];
  const std::string unit = row["unit"].text();
  if (stats["peak_memory"].is_set()) {
    measurement.measures[peak_memory_measure] =
        with_lone_value(blank_measure(peak_memory_measure), stats["peak_memory"].number());
  } else if (unit == "seconds") {
    add_pytest_time(measurement, stats, row["samples"]);
  } else {
    const Field value = stats["median"].is_set() ? stats["median"] : stats["mean"];
    measurement.measures["value"] = with_lone_value({unit == "bytes" ? "B" : unit}, value.number());
  }
}

std::vector<Measurement> read_measurements(const Field& rows) {
  std::vector<Measurement> measurements;
  std::map<std::string, std::size_t> positions;
  for (const Field& row : rows.items()) {
    Measurement named =
        pytest_measurement(row["nodeid"].required_text(), row["group"], row["parameters"]);
    if (named.name == named.family) {
      named.id += spell_parameters(named.parameters);
      named.name += spell_parameters(named.parameters);
    }
    const auto [position, is_new] = positions.emplace(named.id, positions.size());
    if (is_new) measurements.push_back(std::move(named));
    add_row(row, measurements[position->second]);
  }
  return measurements;
}

Run read_run(const Field& document) {
  if (document["schema_version"].integer() != 1) throw document["schema_version"].is_not("1");
  Run run{.measurements = read_measurements(document["measurements"])};
  RunHeader& header = run.header;
  // Its own id is the same in a file and in an archive, and is what its users know it by.
  const std::string id = document["run_id"].required_text();
  const bool fits = id.size() == 32 && is_hexadecimal(id);
  header.run_id = fits ? id : id_from_content(id);
  header.started_at = document["started_at"].date().value_or(Timestamp{});
  header.ended_at = document["ended_at"].date().value_or(Timestamp{});
  header.status = find_enum<RunStatus>(document["status"].text()).value_or(RunStatus::failed);
  header.suite = read_identity(document["suite"]);
  header.subject = read_identity(document["subject"]);
  header.machine = read_machine(document["machine"]);
  const Field environment = document["environment"];
  set_python(run, environment["python_implementation"].text(), environment["python_version"].text())
      .requirements = read_labels(environment["labels"]);
  header.provenance.context = read_labels(document["machine"]["labels"]);
  return run;
}

}  // namespace

std::vector<Run> read_python_benched(const Field& document) {
  if (!document["runs"].is_set()) return {read_run(document)};
  std::vector<Run> runs;
  for (const Field& run : document["runs"].items()) runs.push_back(read_run(run));
  return runs;
}

}  // namespace benched
