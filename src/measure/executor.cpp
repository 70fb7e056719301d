#include "benched/measure/executor.h"

#include <algorithm>
#include <fstream>

#include "benched/base/error.h"
#include "benched/base/unicode.h"
#include "benched/measure/command_harness.h"

namespace benched {
namespace {

constexpr const char* output_name = "results.json";

/// std::regex compiles by recursion, and gives up on long patterns.
constexpr std::size_t filter_size_limit = 16000;

/// Follows an output file, which the library flushes after each benchmark.
class OutputWatcher {
 public:
  explicit OutputWatcher(fs::path file) : file_(std::move(file)) {}

  [[nodiscard]] std::size_t finished() const { return finished_; }

  /// Whether a benchmark has finished since the last call.
  bool advance() {
    std::ifstream stream(file_);
    stream.seekg(offset_);
    bool grew = false;
    for (std::string line; std::getline(stream, line) && !stream.eof(); offset_ = stream.tellg()) {
      grew = grew || has_substring(line, "\"run_name\":");
      if (line.ends_with("\"repetition_index\": 0,")) ++finished_;
    }
    return grew;
  }

 private:
  fs::path file_;
  std::streamoff offset_ = 0;
  std::size_t finished_ = 0;
};

}  // namespace

std::vector<Measurement> Attempt::results_for(const std::string& raw_name) const {
  const std::string name = valid_utf8(raw_name);
  std::vector<Measurement> results;
  std::ranges::copy_if(output.measurements, std::back_inserter(results),
                       [&](const Measurement& result) { return result.name == name; });
  return results;
}

std::vector<Measurement> Attempt::align_with(NamedBenchmarks& named) const {
  if (!named.invocation) return results_for(named.raw_name);
  const std::vector<Measurement>& known = named.invocation->benchmarks;
  named.benchmarks.insert(named.benchmarks.end(), known.begin() + std::ssize(named.benchmarks),
                          known.end());
  return output.measurements;
}

void Attempt::blame(Measurement& measurement) const {
  measurement.status = MeasurementStatus::error;
  if (outcome.ending == os::Ending::signalled) measurement.status = MeasurementStatus::crashed;
  if (outcome.ending == os::Ending::timed_out) measurement.status = MeasurementStatus::timeout;
  if (!outcome.succeeded()) {
    measurement.message =
        (step.empty() ? "" : step + " failed: ") + describe_failure(outcome, process);
  } else if (!unreadable.empty()) {
    measurement.message = with_stderr("its output is unreadable: " + unreadable, outcome);
  } else {
    measurement.message = with_stderr("the process exited with code 0 but gave no result", outcome);
  }
}

Attempt Executor::attempt(const Target& target, const AttemptPlan& plan) {
  start(target, plan);
  return finish();
}

void Executor::start(const Target& target, const AttemptPlan& plan) {
  const fs::path file = scratch_.path() / output_name;
  fs::remove_all(file);
  plan_ = plan;
  if (plan.invocation != nullptr) return;
  isolation_ = target.facts.isolation;
  group_ = target.facts.name;
  process_ = target.process;
  process_.timeout_seconds = process_.timeout_seconds.value_or(default_timeout_seconds);
  process_.cpu = plan.cpu;
  Strings& arguments = process_.arguments;
  // The console report has a header on stderr, which would push a crash's own words out of view.
  arguments.insert(arguments.end(),
                   {"--benchmark_filter=" + plan.filter, "--benchmark_min_time=" + plan.min_time,
                    "--benchmark_format=json", "--benchmark_out_format=json",
                    "--benchmark_out=" + file.string()});
  arguments.insert(arguments.end(), plan.extra_arguments.begin(), plan.extra_arguments.end());
  launcher_.start(process_);
}

Attempt Executor::finish() {
  const fs::path file = scratch_.path() / output_name;
  if (plan_.invocation != nullptr) {
    const auto pulse = [&] {
      return plan_.give_up && plan_.give_up() ? os::Pulse::give_up : os::Pulse::waiting;
    };
    return invoke(*plan_.invocation, launcher_, file, pulse, *sink_);
  }
  OutputWatcher watcher(file);
  Attempt attempt{.process = process_};
  attempt.outcome = launcher_.wait([&] {
    const bool advanced = watcher.advance();
    if (plan_.on_progress) plan_.on_progress(watcher.finished());
    if (plan_.give_up && plan_.give_up()) return os::Pulse::give_up;
    return advanced ? os::Pulse::advanced : os::Pulse::waiting;
  });
  if (plan_.min_time.ends_with('x') &&
      has_substring(attempt.outcome.error_tail, "expected to be a")) {
    throw input_error("{} cannot take a minimum time of {}: that needs Google Benchmark 1.8",
                      group_, plan_.min_time);
  }
  try {
    const std::string text = os::exists(file) ? os::read_file(file) : "";
    attempt.output = read_benchmark_output(text, group_, *sink_);
  } catch (const Error& error) {
    attempt.unreadable = error.what();
  }
  Measure memory = blank_measure(peak_memory_measure);
  memory.samples = {static_cast<double>(attempt.outcome.peak_memory_bytes)};
  summarize(memory);
  for (Measurement& result : attempt.output.measurements) {
    if (isolation_ == Isolation::benchmark && result.repetitions > 0)
      result.measures[peak_memory_measure] = memory;
  }
  return attempt;
}

void learn_library(Target& target, const BenchmarkOutput& output) {
  const Executable& told = output.executable;
  if (!told.library_version.empty()) target.facts.library_version = told.library_version;
  if (!told.library_build_type.empty()) target.facts.library_build_type = told.library_build_type;
}

std::size_t names_per_filter(const Strings& names) {
  std::size_t count = 1;
  for (std::size_t size = 0; count < names.size(); ++count) {
    size += names[count].size() + 1;
    if (size > filter_size_limit) break;
  }
  return count;
}

}  // namespace benched
