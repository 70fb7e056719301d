#include "benched/formats/result_file.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <unordered_set>

#include "benched/base/gzip.h"
#include "benched/base/hash.h"
#include "benched/base/version.h"
#include "benched/formats/benchmark_name.h"
#include "benched/formats/catch2.h"
#include "benched/formats/loose_json.h"
#include "benched/model/fingerprint.h"
#include "benched/model/metric.h"
#include "readers.h"
#include "recognition.h"

namespace benched {
namespace {

/// Without a byte-order mark and carriage returns, which are no part of the content.
std::string clean_text(std::string_view bytes) {
  std::string text = is_gzip(bytes) ? gunzip(bytes) : std::string(bytes);
  if (contains(std::string_view(text).substr(0, 8), '\0')) {
    throw input_error("it is not text in UTF-8; if it is UTF-16, save it as UTF-8");
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  std::size_t kept = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '\r' || text[at + 1] != '\n') text[kept++] = text[at];
  }
  text.resize(kept);
  return text;
}

Run flat_run(std::vector<Measurement> measurements, const std::string& name) {
  std::erase_if(measurements, [](const Measurement& one) { return one.measures.empty(); });
  for (Measurement& one : measurements) {
    if (one.id.empty()) one.id = one.name = one.family = name;
  }
  return {.measurements = std::move(measurements)};
}

void keep_names_apart(Run& run, Sink& sink) {
  UniqueNames ids;
  std::unordered_set<std::string> repeated;
  for (Measurement& measurement : run.measurements) {
    const std::string id = ids.next(measurement.id);
    if (id != measurement.id && repeated.insert(measurement.id).second)
      sink.warn("duplicate benchmark name: a repeat is kept as " + id);
    measurement.id = id;
    for (const char* statistic : names_of(Statistic{})) {
      auto measure = measurement.measures.extract(statistic);
      if (!measure) continue;
      measure.key() += "#2";
      sink.warn(fmt::format("the measure '{}' has a statistic's name, and is kept as '{}'",
                            statistic, measure.key()));
      measurement.measures.insert(std::move(measure));
    }
  }
}

void let_means_stand_in(Run& run, FileFormat format) {
  for (Measurement& measurement : run.measurements) {
    for (auto& [name, measure] : measurement.measures) {
      if (!measure.stats.contains("mean") || measure.stats.contains("median")) continue;
      measure.stats["median"] = measure.stats["mean"];
      run.header.provenance.notes = {
          fmt::format("this {} file has no median, so the mean is used", name_of(format))};
    }
  }
}

void complete(Run& run, FileFormat format, Sink& sink) {
  RunHeader& header = run.header;
  keep_names_apart(run, sink);
  let_means_stand_in(run, format);
  header.origin = Origin::imported;
  header.ended_at = std::max(header.ended_at, header.started_at);
  header.mode.isolation = Isolation::executable;
  header.machine.fingerprint = fingerprint(traits_of(header.machine));
  // The file stands for the program that wrote it.
  if (header.environment.executables.empty()) {
    header.environment.executables = {{.isolation = Isolation::executable}};
  }
  header.provenance.benched_version = program_version();
  header.provenance.source_format = name_of(format);
  conclude(run);
}

}  // namespace

FileFormat parse_file_format(const std::string& name) {
  if (name == "pytest") return FileFormat::pytest_benchmark;
  if (name == "gbench") return FileFormat::google_benchmark;
  if (name == "bencher") return FileFormat::bmf;
  return parse_enum<FileFormat>(name);
}

std::string id_from_content(std::string_view content) { return sha256(content).substr(0, 32); }

Measurement measurement_named(const std::string& name) {
  Measurement measurement{.id = name, .name = name, .family = name};
  // A command line or a path is not a name with parameters.
  if (has_substring(name, " ") || name.starts_with('/') || name.starts_with('.'))
    return measurement;
  BenchmarkName parsed = parse_benchmark_name(name, std::nullopt);
  measurement.family = std::move(parsed.family);
  measurement.parameters = std::move(parsed.parameters);
  return measurement;
}

std::vector<Run> ResultReader::read(std::string_view bytes, const fs::path& file, Sink& sink) {
  const std::string shown = file == "-" ? "stdin" : os::display_path(file);
  return at_place(shown, [&]() -> std::vector<Run> {
    const std::string text = clean_text(bytes);
    const auto format = choose_format(text, options_.format);
    if (!format) return {};
    if (format == FileFormat::benched) return {parse_run(text)};
    std::vector<Run> runs = read_text(text, file, *format, sink);
    if (std::ranges::all_of(runs, [](const Run& run) {
          return run.measurements.empty() && run.header.problems.empty() &&
                 run.header.run_id.empty();
        })) {
      throw input_error("it holds no results: nothing ran; check the filter it was made with");
    }
    const std::string checksum = sha256(bytes);
    for (Run& run : runs) {
      complete(run, *format, sink);
      run.header.provenance.source = shown;
      run.header.provenance.source_sha256 = checksum;
      if (run.header.run_id.empty()) run.header.run_id = id_from_content(trim(text));
    }
    return runs;
  });
}

std::vector<Run> ResultReader::read_text(const std::string& text, const fs::path& file,
                                         FileFormat format, Sink& sink) {
  if (format == FileFormat::google_benchmark) return {read_google_benchmark_json(text, sink)};
  if (format == FileFormat::google_benchmark_csv) return {read_google_benchmark_csv(text, sink)};
  if (format == FileFormat::catch2) return {read_catch2(text)};
  if (format == FileFormat::flat_csv)
    return {flat_run(read_flat_csv(text, sink), options_.flat_name)};
  if (format == FileFormat::hyperfine && !starts_like_json(text)) return {read_hyperfine_csv(text)};
  if (format == FileFormat::nanobench && !starts_like_json(text)) return {read_nanobench_csv(text)};
  const Json json = parse_loose_json(without_assignment(text));
  const Field document(json);
  switch (format) {
    case FileFormat::pytest_benchmark:
      return {read_pytest_benchmark(document)};
    case FileFormat::asv:
      return {read_asv(document, Field(asv_suite(file), "benchmarks.json"), options_, sink)};
    case FileFormat::python_benched:
      return read_python_benched(document);
    case FileFormat::github_action_benchmark:
      if (document.is_list()) return {Run{.measurements = read_action_entries(document)}};
      return read_action_history(document, sink);
    case FileFormat::hyperfine:
      return {read_hyperfine(document)};
    case FileFormat::nanobench:
      return {read_nanobench(document)};
    case FileFormat::bmf:
      return {Run{.measurements = read_bmf(document)}};
    default:
      return {flat_run({read_flat_json(document)}, options_.flat_name)};
  }
}

const Json& ResultReader::asv_suite(const fs::path& result_file) {
  const fs::path file = os::real_path(result_file).parent_path().parent_path() / "benchmarks.json";
  const std::scoped_lock lock(asv_suites_mutex_);
  std::shared_ptr<Json>& suite = asv_suites_[file];
  if (suite) return *suite;
  Json json;
  if (result_file != "-" && os::exists(file)) {
    json = at_place(os::display_path(file),
                    [&] { return parse_loose_json(clean_text(os::read_file(file))); });
  }
  suite = std::make_shared<Json>(std::move(json));
  return *suite;
}

Run read_single_run(std::string_view bytes, const fs::path& file, Sink& sink) {
  std::vector<Run> runs = ResultReader(ReadOptions{}).read(bytes, file, sink);
  if (runs.size() != 1) {
    throw input_error("{} holds {}, not one; `benched import` takes a history", file.string(),
                      count_of(runs.size(), "run"));
  }
  return std::move(runs.front());
}

std::vector<Measurement> read_reported_measures(std::string_view bytes, Sink& sink) {
  const std::string text = clean_text(bytes);
  if (!starts_like_json(text))
    return is_nanobench_csv(text) ? read_nanobench_csv(text).measurements
                                  : read_flat_csv(text, sink);
  const Json json = parse_loose_json(text);
  const Field document(json);
  if (is_action_entries(document)) return read_action_entries(document);
  if (is_nanobench(document)) return read_nanobench(document).measurements;
  return is_bmf(document) ? read_bmf(document) : std::vector{read_flat_json(document)};
}

}  // namespace benched
