// Ten benchmarks, each with a fault of another kind that adds instructions where SLOW is defined.
// A benchmark is named after the function that holds its fault.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <numeric>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

#ifdef SLOW
constexpr bool is_slow = true;
#define INLINE_IF_FAST [[gnu::noinline]]
#else
constexpr bool is_slow = false;
#define INLINE_IF_FAST [[gnu::always_inline]] inline
#endif

using Numbers = std::vector<int>;

[[gnu::noinline]] int copied_argument(const Numbers& given) {
  const Numbers copy = is_slow ? given : Numbers();
  const Numbers& numbers = is_slow ? copy : given;
  benchmark::DoNotOptimize(numbers.data());
  return numbers.front() + numbers.back();
}

[[gnu::noinline]] int added_allocation(const Numbers& numbers) {
  int sum = 0;
  for (int number : numbers) {
    const auto boxed = is_slow ? std::make_unique<int>(number) : nullptr;
    const int* place = is_slow ? boxed.get() : &number;
    benchmark::DoNotOptimize(place);
    sum += *place;
  }
  return sum;
}

[[gnu::noinline]] int quadratic_loop(const Numbers& numbers) {
  int largest = 0;
  int sum = 0;
  for (auto at = numbers.begin(); at != numbers.end(); ++at) {
    largest = is_slow ? *std::max_element(numbers.begin(), at + 1) : std::max(largest, *at);
    sum += largest;
  }
  return sum;
}

INLINE_IF_FAST int lost_inline(int value, int number) { return (value * 31 + number) & 0xFFFF; }

[[gnu::noinline]] int calls_lost_inline(const Numbers& numbers) {
  int value = 0;
  for (const int number : numbers) value = lost_inline(value, number);
  return value;
}

[[gnu::noinline]] int dropped_reserve(const Numbers& numbers) {
  Numbers doubled;
  if (!is_slow) doubled.reserve(numbers.size());
  for (const int number : numbers) doubled.push_back(2 * number);
  benchmark::DoNotOptimize(doubled.data());
  return doubled.back();
}

[[gnu::noinline]] int slower_container(const Numbers& numbers) {
  std::conditional_t<is_slow, std::list<int>, Numbers> items(numbers.begin(), numbers.end());
  return std::accumulate(items.begin(), items.end(), 0);
}

[[gnu::noinline]] int stream_formatting(const Numbers& numbers) {
  std::size_t size = 0;
  for (const int number : numbers)
    size += (is_slow ? (std::ostringstream() << number).str() : std::to_string(number)).size();
  return static_cast<int>(size);
}

[[gnu::noinline]] int repeated_lookup(const Numbers& numbers) {
  static const std::map<int, int> table = [&] {
    std::map<int, int> filled;
    for (const int number : numbers) filled[number] = 1;
    return filled;
  }();
  int sum = 0;
  for (const int number : numbers) {
    if (is_slow && !table.contains(number)) continue;
    benchmark::ClobberMemory();
    sum += table.at(number);
  }
  return sum;
}

[[gnu::noinline]] int needless_sort(const Numbers& numbers) {
  Numbers copy = numbers;
  const auto middle = copy.begin() + std::ssize(copy) / 2;
  is_slow ? std::ranges::sort(copy) : std::ranges::nth_element(copy, middle);
  return *middle;
}

[[gnu::noinline]] int thrown_exception(const Numbers& numbers) {
  try {
    if (is_slow) throw std::out_of_range("no such number");
  } catch (const std::out_of_range&) {
    return -1;
  }
  return numbers.empty() ? 0 : -1;
}

[[gnu::noinline]] std::uint64_t checksum(const Numbers& numbers) {
  std::uint64_t value = 0;
  for (int round = 0; round < 20; ++round) {
    for (const int number : numbers)
      value = (value ^ static_cast<unsigned>(number)) * 1099511628211U;
  }
  return value;
}

/// Most of its work is innocent.
void request(benchmark::State& state, int (*step)(const Numbers&)) {
  Numbers numbers(200);
  std::ranges::generate(numbers, [seed = 1U]() mutable {
    return static_cast<int>((seed = seed * 1664525 + 1013904223) >> 20U);
  });
  for ([[maybe_unused]] auto iteration : state) {
    auto result = checksum(numbers) + static_cast<unsigned>(step(numbers));
    benchmark::DoNotOptimize(result);
    benchmark::ClobberMemory();
  }
}

BENCHMARK_CAPTURE(request, copied_argument, copied_argument);
BENCHMARK_CAPTURE(request, added_allocation, added_allocation);
BENCHMARK_CAPTURE(request, quadratic_loop, quadratic_loop);
BENCHMARK_CAPTURE(request, lost_inline, calls_lost_inline);
BENCHMARK_CAPTURE(request, dropped_reserve, dropped_reserve);
BENCHMARK_CAPTURE(request, slower_container, slower_container);
BENCHMARK_CAPTURE(request, stream_formatting, stream_formatting);
BENCHMARK_CAPTURE(request, repeated_lookup, repeated_lookup);
BENCHMARK_CAPTURE(request, needless_sort, needless_sort);
BENCHMARK_CAPTURE(request, thrown_exception, thrown_exception);

}  // namespace
