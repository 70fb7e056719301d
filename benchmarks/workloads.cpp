// What the overhead measurement runs: 100 small benchmarks, and three of known memory use.
#include <benchmark/benchmark.h>

#include <cstdint>
#include <vector>

namespace {

void mix(benchmark::State& state) {
  std::uint64_t value = 1;
  for ([[maybe_unused]] auto iteration : state) {
    for (std::int64_t step = 0; step < state.range(0); ++step) value = value * 31 + (value >> 7);
    benchmark::DoNotOptimize(value);
  }
}
BENCHMARK(mix)->DenseRange(10, 1000, 10);

void hold(benchmark::State& state) {
  for ([[maybe_unused]] auto iteration : state) {
    std::vector<char> memory(state.range(0) << 20, 1);
    benchmark::DoNotOptimize(memory.data());
    benchmark::ClobberMemory();
  }
}
BENCHMARK(hold)->Arg(0)->Arg(16)->Arg(512);

}  // namespace

BENCHMARK_MAIN();
