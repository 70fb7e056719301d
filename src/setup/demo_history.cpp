#include "demo_history.h"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <random>

#include "benched/base/hash.h"
#include "benched/base/version.h"
#include "benched/formats/benchmark_name.h"
#include "benched/model/fingerprint.h"

namespace benched {
namespace {

constexpr int days = 30;
constexpr int samples_per_run = 5;

struct Setup {
  const char* machine;
  const char* cpu_model;
  const char* architecture;
  std::int64_t cores;
  std::int64_t memory_gib;
  const char* compiler;
  const char* compiler_version;
  double slowness;
  double noise;
};

constexpr auto setups = std::to_array<Setup>({
    {"ci-small", "Shared cloud VM", "x86_64", 4, 8, "gcc", "12.2.0", 1.9, 0.02},
    {"ci-arm", "Arm cloud VM", "aarch64", 8, 16, "gcc", "14.2.0", 1.55, 0.01},
    {"laptop", "Laptop CPU", "x86_64", 8, 16, "clang", "19.1.7", 1.28, 0.014},
    {"server", "Server CPU", "x86_64", 32, 128, "gcc", "12.2.0", 1.1, 0.006},
    {"workstation", "Desktop CPU", "x86_64", 16, 64, "gcc", "14.2.0", 0.92, 0.007},
    {"workstation", "Desktop CPU", "x86_64", 16, 64, "clang", "19.1.7", 0.8, 0.007},
});

struct Workload {
  const char* name;
  /// As Google Benchmark writes it.
  std::string_view big_o;
  double nanoseconds;
  std::array<int, 4> sizes;
};

constexpr auto workloads = std::to_array<Workload>({
    {"BM_parse/size:{}", "N", 2.1, {1024, 8192, 65536, 524288}},
    {"BM_serialize/size:{}", "N", 0.9, {1024, 8192, 65536, 524288}},
    {"BM_sort_keys/keys:{}", "NlgN", 3.4, {64, 512, 4096, 32768}},
    {"BM_lookup/hashed/keys:{}", "(1)", 19, {16, 256, 4096, 65536}},
    {"BM_lookup/sorted/keys:{}", "lgN", 4.6, {16, 256, 4096, 65536}},
    {"BM_format_double", "", 38, {}},
    {"BM_escape_string", "", 640, {}},
    {"BM_validate_utf8", "", 5200, {}},
    {"BM_merge_patch", "", 81000, {}},
});

/// A commit that changed some benchmarks' speed.
struct Event {
  int day;
  const char* subject;
  const char* benchmarks;
  double factor;
  /// A glob for the architecture and the compiler.
  const char* where = "*";
};

constexpr auto events = std::to_array<Event>({
    {5, "Check the nesting depth of every value", "BM_parse/*", 1.12},
    {8, "Check the nesting depth only for containers", "BM_parse/*", 1 / 1.12},
    {15, "Use the shortest representation for doubles", "BM_format_double", 0.66},
    {19, "Copy objects before a merge patch", "BM_merge_patch", 1.42},
    {22, "Drop the NEON path from UTF-8 validation", "BM_validate_utf8", 1.85, "aarch64 *"},
    {25, "Seed the key hash for each document", "BM_lookup/hashed/*", 1.17},
    {29, "Escape forward slashes in strings", "BM_escape_string", 1.24},
});

constexpr std::array routine_subjects{
    "Document the error codes", "Add a test for empty arrays",   "Tidy the reader's includes",
    "Fix a warning from Clang", "Report the column of an error", "Update the build instructions",
    "Rename an internal helper"};

/// Roughly normal. The standard distributions differ between libraries; the engine does not.
class Jitter {
 public:
  double operator()(double deviation) {
    double sum = 0;
    for (int i = 0; i < 3; ++i) sum += static_cast<double>(engine_()) / std::mt19937::max() - 0.5;
    return 1 + 2 * sum * deviation;
  }

 private:
  std::mt19937 engine_{30};  // NOLINT(bugprone-random-generator-seed): the demo never changes
};

double growth(std::string_view big_o, double size) {
  return (big_o.starts_with('N') ? size : 1) * (big_o.ends_with("lgN") ? std::log2(size) : 1);
}

Measure sampled(const std::string& name, std::vector<double> samples) {
  Measure measure = blank_measure(name);
  measure.samples = std::move(samples);
  summarize(measure);
  return measure;
}

Measurement measure(const Workload& workload, int size, const Setup& setup, int day,
                    Jitter& jitter) {
  const std::string name = fmt::format(fmt::runtime(workload.name), size);
  double coefficient = workload.nanoseconds * 1e-9 * setup.slowness;
  for (const Event& event : events) {
    if (day >= event.day && glob_match(event.benchmarks, name) &&
        glob_match(event.where, fmt::format("{} {}", setup.architecture, setup.compiler))) {
      coefficient *= event.factor;
    }
  }
  const double level = coefficient * growth(workload.big_o, size) * jitter(setup.noise);
  std::vector<double> times(samples_per_run);
  for (double& time : times) time = level * jitter(1.2 * setup.noise);
  SilentSink unheard;
  Measurement result = MeasurementNamer("bench_json", unheard).next(name, 1);
  result.repetitions = samples_per_run;
  result.measures[time_measure] = sampled(time_measure, times);
  const double bytes = (3.6 * (1 << 20) + 24.0 * size) * jitter(0.002);
  result.measures[peak_memory_measure] = sampled(peak_memory_measure, {std::round(bytes)});
  if (workload.big_o == "N") {
    for (double& time : times) time = size / time;
    result.measures["bytes_per_second"] = sampled("bytes_per_second", times);
  }
  if (size > 0)
    result.complexity = {std::string(workload.big_o), coefficient, coefficient, setup.noise};
  return result;
}

RunHeader header_of(std::size_t setup_index, int day) {
  using namespace std::chrono;
  const Setup& setup = setups.at(setup_index);
  const Timestamp committed = sys_days(year(2026) / March / 1) + std::chrono::days(day) + hours(9);
  RunHeader header{.run_id = sha256(fmt::format("run {} {}", day, setup_index)).substr(0, 32),
                   .started_at = committed + minutes(10 + 7 * setup_index)};
  header.ended_at = header.started_at + minutes(2);
  header.subject = {.name = "examplejson",
                    .repository = "https://example.com/examplejson",
                    .version = fmt::format("2.{}.0", 3 + day / 12),
                    .revision = sha256(fmt::format("commit {}", day)).substr(0, 40),
                    .branch = "main",
                    .dirty = false,
                    .commit_date = committed,
                    .commit_subject = routine_subjects.at(day % routine_subjects.size()),
                    .labels = {{"synthetic", "true"}}};
  for (const Event& event : events) {
    if (event.day == day) header.subject.commit_subject = event.subject;
  }
  header.suite = header.subject;
  header.machine = {.id = setup.machine,
                    .named = true,
                    .cpu_model = setup.cpu_model,
                    .cores = setup.cores,
                    .architecture = setup.architecture,
                    .os = "Linux",
                    .memory_bytes = setup.memory_gib << 30};
  header.machine.fingerprint = fingerprint(traits_of(header.machine));
  header.environment.executables = {{.name = "bench_json",
                                     .compiler = setup.compiler,
                                     .compiler_version = setup.compiler_version,
                                     .build_type = "Release",
                                     .flags = Strings{"-O3", "-DNDEBUG"}}};
  header.provenance.benched_version = program_version();
  return header;
}

}  // namespace

std::vector<Run> demo_history() {
  std::vector<Run> runs;
  Jitter jitter;
  for (int day = 0; day < days; ++day) {
    for (std::size_t setup = 0; setup < setups.size(); ++setup) {
      Run& run = runs.emplace_back(Run{header_of(setup, day)});
      for (const Workload& workload : workloads) {
        for (const int size : workload.sizes) {
          run.measurements.push_back(measure(workload, size, setups.at(setup), day, jitter));
          if (size == 0) break;
        }
      }
      conclude(run);
    }
  }
  return runs;
}

}  // namespace benched
