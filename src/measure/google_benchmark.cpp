#include <algorithm>
#include <fstream>
#include <sstream>

#include "benched/base/error.h"
#include "benched/base/hash.h"
#include "benched/formats/benchmark_name.h"
#include "benched/measure/harness.h"
#include "benched/os/binary.h"
#include "complexity_fits.h"
#include "name_listing.h"

namespace benched {
namespace {

/// Follows an output file, which the library flushes after each benchmark.
class OutputWatcher {
 public:
  explicit OutputWatcher(fs::path file) : file_(std::move(file)) {}

  JobProgress poll() {
    std::ifstream stream(file_);
    stream.seekg(offset_);
    bool grew = false;
    for (std::string line; std::getline(stream, line) && !stream.eof(); offset_ = stream.tellg()) {
      grew = grew || has_substring(line, "\"run_name\":");
      if (line.ends_with("\"repetition_index\": 0,")) ++finished_;
    }
    return {finished_, grew};
  }

 private:
  fs::path file_;
  std::streamoff offset_ = 0;
  std::size_t finished_ = 0;
};

bool is_whole_selection(const Target& target, const Strings& raw_names) {
  return (target.facts.isolation == Isolation::executable || raw_names.size() > 1) &&
         target.everything_selected && raw_names.size() == target.names.size();
}

void read_results(JobResult& result, const JobRequest& request, const std::string& group,
                  Sink& sink) {
  if (request.min_time.ends_with('x') &&
      has_substring(result.outcome.error_tail, "expected to be a")) {
    throw input_error("{} cannot take a minimum time of {}: that needs Google Benchmark 1.8", group,
                      request.min_time);
  }
  try {
    result.output = read_benchmark_output(os::read_or_empty(request.output), group, sink);
  } catch (const Error& error) {
    result.unreadable = error.what();
  }
  result.why_no_result = os::exists(request.output)
                             ? "if its main calls RunSpecifiedBenchmarks more than once, only the "
                               "last call's results are kept, so register all first"
                             : "it wrote no --benchmark_out file, as when its main sets one of its "
                               "own, or never runs the benchmarks";
}

class GoogleBenchmark final : public Harness {
 public:
  std::vector<NamedBenchmarks> list(Target& target, os::Launcher& launcher, Sink& sink) override {
    MeasurementNamer namer(target.facts.name, sink);
    std::map<std::string, std::size_t> positions;
    std::vector<NamedBenchmarks> names;
    Strings ids;
    for (const std::string& name : list_names(launcher, target)) {
      const auto [entry, is_new] = positions.emplace(name, names.size());
      if (is_new) names.push_back({name});
      const Measurement benchmark = namer.next(name, std::nullopt);
      ids.push_back(benchmark.id);
      names[entry->second].benchmarks.emplace_back(benchmark);
    }
    std::ranges::sort(ids);
    target.facts.listing = sha256(join(ids, "\n")).substr(0, 12);
    return names;
  }

  Job job(const Target& target, const JobRequest& request, Sink& sink) override {
    const bool is_isolated = target.facts.isolation == Isolation::benchmark;
    Job job{.process = target.process,
            .scope = is_isolated ? ProcessScope::one_benchmark : ProcessScope::shared,
            .before_start = [file = request.output] { fs::remove_all(file); },
            .poll = [watcher = OutputWatcher(request.output)]() mutable { return watcher.poll(); },
            .read = [request, group = target.facts.name,
                     &sink](JobResult& result) { read_results(result, request, group, sink); }};
    job.process.timeout_seconds = job.process.timeout_seconds.value_or(default_timeout_seconds);
    const std::string filter = is_whole_selection(target, request.raw_names)
                                   ? target.flags.filter
                                   : exact_filter(request.raw_names);
    Strings& arguments = job.process.arguments;
    // The console report has a header on stderr, which would push a crash's own words out of view.
    arguments.insert(
        arguments.end(),
        {filter_flag(filter), "--benchmark_min_time=" + request.min_time, "--benchmark_format=json",
         "--benchmark_out_format=json", "--benchmark_out=" + request.output.string()});
    return job;
  }

  void prepare(Target& target, Toolchains& toolchains, os::Launcher& launcher) override {
    target.facts.library_version = toolchains.library_version(launcher, target.process);
  }

  [[nodiscard]] std::size_t names_per_job(const Target& target,
                                          const Strings& raw_names) const override {
    return is_whole_selection(target, raw_names) ? raw_names.size() : names_per_filter(raw_names);
  }

  /// A static program ignores a preloaded library, and a sanitizer refuses it.
  [[nodiscard]] bool takes_turns(const Target& target) const override {
    const auto binary = os::Binary::open(target.file);
    return target.facts.sanitizers.empty() && (!binary || !binary->interpreter().empty());
  }

  [[nodiscard]] bool takes_iterations(const Target& target,
                                      const std::string& raw_name) const override {
    int major = 0;
    int minor = 0;
    char dot = 0;
    std::istringstream(target.facts.library_version) >> major >> dot >> minor;
    return std::pair(major, minor) >= std::pair(1, 8) && !target.flags.min_time &&
           std::ranges::none_of(parse_benchmark_name(raw_name, std::nullopt).modifiers,
                                [](const std::string& modifier) {
                                  return modifier.starts_with("iterations:") ||
                                         modifier.starts_with("min_");
                                });
  }

  void after_rounds(Target& target, Executor& executor, const std::string& min_time,
                    Sink& sink) override {
    fit_complexity(executor, target, min_time, sink);
  }
};

}  // namespace

std::shared_ptr<Harness> google_benchmark_harness() { return std::make_shared<GoogleBenchmark>(); }

}  // namespace benched
