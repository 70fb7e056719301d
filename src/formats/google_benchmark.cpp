#include "benched/formats/google_benchmark.h"

#include <ranges>

#include "benched/base/error.h"
#include "benched/base/units.h"
#include "benched/base/version.h"
#include "benchmark_rows.h"
#include "csv.h"
#include "readers.h"
#include "record_fields.h"

namespace benched {
namespace {

std::string describe_caches(std::vector<Record>& caches) {
  Strings levels;
  for (Record& cache : caches) {
    levels.push_back(fmt::format("L{} {} {}", take_integer(cache, "level").value_or(0),
                                 to_lower(take_text(cache, "type")),
                                 format_quantity(take_number(cache, "size").value_or(0), "B")));
  }
  return join(levels, ", ");
}

/// A vendored copy gives `git describe` of the project around it. What cannot be the library's
/// becomes the least version that the context proves, such as 1.8.4+.
std::string take_library_version(Record& context) {
  std::string told = take_text(context, "library_version");
  if (told.starts_with('v')) told.erase(0, 1);
  if (told.empty()) return told;
  const bool tells_aslr =
      std::ranges::count(context, "aslr_enabled", &Record::value_type::first) > 0;
  const bool is_possible = !version_before(told, 1, tells_aslr ? 9 : 8, tells_aslr ? 3 : 4) &&
                           version_before(told, 2, 0, 0);
  if (is_possible) return told;
  return tells_aslr ? "1.9.3+" : "1.8.4+";
}

/// Counts up each time the library changed what a threaded benchmark reports.
int threaded_reporting_era(const std::string& library_version) {
  if (version_before(library_version, 1, 9, 0)) return 0;
  return version_before(library_version, 1, 9, 5) ? 1 : 2;
}

BenchmarkOutput read_context(BenchmarkDocument& document) {
  Record& context = document.context;
  BenchmarkOutput output;
  output.date = parse_timestamp(take_text(context, "date"));
  output.provenance.host_name = take_text(context, "host_name");
  output.executable.path = take_text(context, "executable");
  output.executable.name =
      output.executable.path.substr(output.executable.path.find_last_of("/\\") + 1);
  output.executable.library_version = take_library_version(context);
  output.executable.library_build_type = take_text(context, "library_build_type");
  output.executable.isolation = Isolation::executable;
  output.machine.cores = take_integer(context, "num_cpus");
  output.machine.caches = describe_caches(document.caches);
  output.machine.id = output.provenance.host_name;

  output.cpu_scaling = take_flag(context, "cpu_scaling_enabled");
  output.dry_run = take_text(context, "dry_run") == "true";
  output.truncated = document.truncated;
  // The library's other fields are numbers and flags, and the user's are all text.
  for (const auto& [key, value] : context) {
    if (const auto* text = std::get_if<std::string>(&value)) output.provenance.context[key] = *text;
  }
  return output;
}

BenchmarkOutput read_output(BenchmarkDocument document, const std::string& group, Sink& sink) {
  BenchmarkOutput output = read_context(document);
  if (!group.empty()) output.executable.name = group;
  if (output.executable.name.empty()) output.executable.name = "benchmark";
  output.measurements = read_rows(std::move(document), output.executable, sink);
  return output;
}

BenchmarkDocument checked_document(std::string_view text) {
  BenchmarkDocument document = parse_benchmark_document(text);
  if (!document.has_benchmarks_key && !document.truncated && !trim(text).empty()) {
    throw input_error("it is not Google Benchmark's JSON: it has no \"benchmarks\" list");
  }
  return document;
}

}  // namespace

BenchmarkOutput read_benchmark_output(std::string_view text, const std::string& group, Sink& sink) {
  return read_output(checked_document(text), group, sink);
}

Run read_google_benchmark_json(std::string_view text, Sink& sink) {
  return run_of_benchmark_document(checked_document(text), sink);
}

Run run_of_benchmark_document(BenchmarkDocument document, Sink& sink) {
  BenchmarkOutput output = read_output(std::move(document), "", sink);
  Run run{.measurements = std::move(output.measurements)};
  RunHeader& header = run.header;
  header.provenance = output.provenance;
  header.started_at = output.date.value_or(Timestamp{});
  header.mode.dry_run = output.dry_run;
  header.machine = output.machine;
  header.environment.executables = {output.executable};
  apply_custom_context(header);
  if (output.truncated) header.problems = {"the file is truncated, so benchmarks may be missing"};
  return run;
}

std::optional<Strings> read_structured_listing(const Strings& lines) {
  Strings names;
  const auto json = std::ranges::search(lines, Strings{"{", "  \"benchmarks\": ["}).begin();
  if (json != lines.end()) {
    const auto end = std::find(json, lines.end(), "}");
    for (Record& row : parse_benchmark_document(join({json, end}, "\n") + "}").rows)
      names.push_back(take_text(row, "name"));
    return names;
  }
  const auto header = std::ranges::find(lines, "name");
  if (lines.end() - header < 2 || !header[1].starts_with('"')) return std::nullopt;
  const auto last = std::ranges::find_if(
      lines | std::views::reverse, [](const std::string& line) { return line.ends_with('"'); });
  for (const CsvRow& row :
       split_csv(join({header + 1, std::max(last.base(), header + 1)}, "\n"), ','))
    names.push_back(row.cells.front());
  return names;
}

bool count_threads_alike(const std::string& one, const std::string& other) {
  const auto may_be_later = [](const std::string& least, const std::string& version) {
    return least.ends_with('+') && threaded_reporting_era(least) <= threaded_reporting_era(version);
  };
  return threaded_reporting_era(one) == threaded_reporting_era(other) || may_be_later(one, other) ||
         may_be_later(other, one);
}

}  // namespace benched
