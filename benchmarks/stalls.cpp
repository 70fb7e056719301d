// Six benchmarks that are slower where SLOW is defined, without more instructions that Valgrind
// could count. A benchmark is named after the function that holds its fault.
#include <benchmark/benchmark.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <vector>

namespace {

#ifdef SLOW
constexpr bool is_slow = true;
#else
constexpr bool is_slow = false;
#endif

using Word = std::uint64_t;

/// Keeps the compiler from making other code for each value.
template <class Value>
Value unknown(Value value) {
  benchmark::DoNotOptimize(value);
  return value;
}

[[gnu::noinline]] Word wide_stride(int /*thread*/) {
  constexpr std::size_t size = 1 << 21;
  static const std::vector<Word> table(size, 1);
  const std::size_t stride = unknown(is_slow ? 1024 : 1);
  Word sum = 0;
  for (std::size_t i = 0; i < 1000; ++i) sum += table[i * stride % size];
  return sum;
}

[[gnu::noinline]] Word scattered_layout(int /*thread*/) {
  struct Node {
    const Node* next = nullptr;
    std::array<Word, is_slow ? 63 : 1> values{};
  };
  static const std::vector<Node> nodes = [] {
    std::vector<Node> linked(500);
    for (std::size_t i = 0; i < linked.size(); ++i)
      linked[i].next = &linked[(i + 187) % linked.size()];
    return linked;
  }();
  Word sum = 0;
  const Node* node = nodes.data();
  for (std::size_t i = 0; i < nodes.size(); ++i, node = node->next) sum += node->values[0];
  return sum;
}

[[gnu::noinline]] Word false_sharing(int thread) {
  alignas(128) static std::array<std::atomic<Word>, 64> counters;
  std::atomic<Word>& own = counters.at(thread * unknown<std::size_t>(is_slow ? 1 : 32));
  for (int i = 0; i < 200; ++i) ++own;
  return own;
}

[[gnu::noinline]] Word slow_division(int /*thread*/) {
  const double divisor = unknown(1.0001);
  double value = 1;
  for (int i = 0; i < 300; ++i) value = is_slow ? value / divisor : value * divisor;
  return static_cast<Word>(value);
}

[[gnu::noinline]] Word shared_lock(int thread) {
  struct alignas(128) Shard {
    std::mutex lock;
    Word value = 1;
  };
  static std::array<Shard, 2> shards;
  Shard& own = shards.at(thread * unknown<std::size_t>(is_slow ? 0 : 1));
  const std::scoped_lock guard(own.lock);
  for (int i = 0; i < 4000; ++i) own.value = own.value * 31 ^ (own.value >> 7U);
  return own.value;
}

#ifdef __x86_64__
/// Valgrind's CPU has no AVX-512, so it never sees this one.
[[gnu::noinline, gnu::target("avx512f")]] Word dispatched_kernel() {
  using Lanes = Word __attribute__((vector_size(64)));
  Lanes lanes = Lanes{} + unknown<Word>(3);
  for (int i = 0; i < (is_slow ? 1500 : 500); ++i) lanes = (lanes ^ (lanes >> 3U)) + 1;
  return lanes[0] + lanes[7];
}
#endif

[[gnu::noinline]] Word dispatch(int thread) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f")) return dispatched_kernel();
#endif
  return thread;
}

[[gnu::noinline]] Word checksum(Word value) {
  for (Word i = 0; i < 4000; ++i) value = (value ^ i) * 1099511628211U;
  return value;
}

/// Most of its work is innocent.
void request(benchmark::State& state, Word (*step)(int)) {
  for ([[maybe_unused]] auto iteration : state) {
    Word result = checksum(step(state.thread_index()));
    benchmark::DoNotOptimize(result);
    benchmark::ClobberMemory();
  }
}

BENCHMARK_CAPTURE(request, wide_stride, wide_stride);
BENCHMARK_CAPTURE(request, scattered_layout, scattered_layout);
BENCHMARK_CAPTURE(request, false_sharing, false_sharing)->Threads(2);
BENCHMARK_CAPTURE(request, slow_division, slow_division);
BENCHMARK_CAPTURE(request, shared_lock, shared_lock)->Threads(2);
BENCHMARK_CAPTURE(request, dispatched_kernel, dispatch);

}  // namespace
