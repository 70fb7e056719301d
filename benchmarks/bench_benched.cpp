// What benched itself spends its time on when it reads and compares runs.
#include <benchmark/benchmark.h>

#include "benched/analysis/comparison.h"
#include "benched/formats/benchmark_name.h"
#include "benched/formats/google_benchmark.h"
#include "benched/formats/result_file.h"
#include "benched/model/json.h"
#include "benched/store/document.h"

namespace benched {
namespace {

std::string library_output(std::int64_t benchmarks) {
  Strings rows;
  for (std::int64_t row = 0; row < benchmarks * 5; ++row) {
    rows.push_back(fmt::format(R"({{"name": "BM_parse/size:{}", "iterations": 1000, )"
                               R"("real_time": {}.25, "cpu_time": 99.5, "time_unit": "ns"}})",
                               row / 5, 100 + row % 7));
  }
  return fmt::format(R"({{"context": {{}}, "benchmarks": [{}]}})", join(rows, ",\n"));
}

Run run_of(std::int64_t benchmarks) {
  SilentSink sink;
  return read_single_run(library_output(benchmarks), "results.json", sink);
}

void split_name(benchmark::State& state) {
  const std::string name = "BM_sort<std::vector<int>>/random/size:4096/real_time/threads:4";
  for ([[maybe_unused]] auto iteration : state) {
    benchmark::DoNotOptimize(parse_benchmark_name(name, 4));
  }
}
BENCHMARK(split_name);

void read_library_output(benchmark::State& state) {
  const std::string text = library_output(state.range(0));
  SilentSink sink;
  for ([[maybe_unused]] auto iteration : state) {
    benchmark::DoNotOptimize(read_benchmark_output(text, "bench", sink));
  }
  state.SetBytesProcessed(state.iterations() * std::ssize(text));
  state.SetComplexityN(state.range(0));
}
BENCHMARK(read_library_output)
    ->ArgName("benchmarks")
    ->Arg(10)
    ->Arg(100)
    ->Arg(300)
    ->Complexity(benchmark::oN);

void read_run(benchmark::State& state) {
  const std::string text = document_text(run_of(state.range(0)));
  for ([[maybe_unused]] auto iteration : state) {
    benchmark::DoNotOptimize(parse_run(text));
  }
  state.SetBytesProcessed(state.iterations() * std::ssize(text));
}
BENCHMARK(read_run)->ArgName("benchmarks")->Arg(300);

void write_run(benchmark::State& state) {
  const Run run = run_of(state.range(0));
  for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(document_text(run));
}
BENCHMARK(write_run)->ArgName("benchmarks")->Arg(300);

void compare(benchmark::State& state) {
  const Run run = run_of(state.range(0));
  for ([[maybe_unused]] auto iteration : state) {
    benchmark::DoNotOptimize(compare_runs(run, run, {}, {}));
  }
}
BENCHMARK(compare)->ArgName("benchmarks")->Arg(300);

}  // namespace
}  // namespace benched
