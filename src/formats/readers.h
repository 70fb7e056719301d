#pragma once

#include <string>
#include <vector>

#include "benched/formats/result_file.h"
#include "field.h"

/// One reader for each format. Each fills in what its file tells, and result_file.cpp does the
/// rest.
namespace benched {

Run read_google_benchmark_json(std::string_view text, Sink& sink);
Run read_google_benchmark_csv(std::string_view text, Sink& sink);
bool is_google_benchmark_csv(std::string_view text);
/// Takes the machine, compiler and commit from what a Google Benchmark program added to its
/// context.
void apply_custom_context(RunHeader& header);

Run read_pytest_benchmark(const Field& document);
/// `suite` is the content of benchmarks.json, or null.
Run read_asv(const Field& document, const Field& suite, const ReadOptions& options, Sink& sink);
/// One run, or an archive of them.
std::vector<Run> read_python_benched(const Field& document);
/// The JSON that data.js assigns.
std::vector<Run> read_action_history(const Field& document, Sink& sink);
/// Its custom JSON: a list of names, units and values.
std::vector<Measurement> read_action_entries(const Field& document);
bool is_action_entries(const Field& document);
Run read_hyperfine(const Field& document);
Run read_hyperfine_csv(std::string_view text);
bool is_hyperfine_csv(std::string_view text);
Run read_nanobench(const Field& document);
bool is_nanobench(const Field& document);
Run read_nanobench_csv(std::string_view text);
bool is_nanobench_csv(std::string_view text);

std::vector<Measurement> read_bmf(const Field& document);
bool is_bmf(const Field& document);
Measurement read_flat_json(const Field& document);
/// One without a name, unless a column names the rows.
std::vector<Measurement> read_flat_csv(std::string_view text, Sink& sink);

/// For a name that may or may not have parameters in Google Benchmark's manner.
Measurement measurement_named(const std::string& name);

/// Makes `run` one of this interpreter, and all its measurements with it.
Executable& set_python(Run& run, const std::string& implementation, const std::string& version);

/// Named after a pytest node, with the parameters, statistics and samples of pytest-benchmark.
Measurement pytest_measurement(const std::string& node, const Field& group,
                               const Field& parameters);
void add_pytest_time(Measurement& measurement, const Field& stats, const Field& samples);

/// The id for a run that is only a part of its file.
std::string id_from_content(std::string_view content);

}  // namespace benched
