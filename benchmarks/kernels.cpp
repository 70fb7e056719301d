// Kernels whose true slowdown is known, for the accuracy measurements. The file PROGRAM.plan says
// what differs, in lines of a word and a number:
//
//   KERNEL N    repeats that kernel N times an iteration, in place of 100
//   copies N    registers N of the kernels, in place of 8
//   tiny N      registers N benchmarks of a few nanoseconds
//   startup N   works for N milliseconds before any benchmark
//   system N    registers a system call of size N, which counts cannot see
//   mixed 1     registers benchmarks with threads, locks and files
//   sized N     registers those whose change short samples misjudge, fast (0) or slow (1)
#include <benchmark/benchmark.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/random.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <map>
#include <mutex>
#include <numeric>
#include <sstream>
#include <string>
#include <thread>
#include <unordered_map>
#include <utility>
#include <vector>

namespace {

std::uint64_t next(std::uint64_t& state) {
  state = state * 6364136223846793005U + 1442695040888963407U;
  return state >> 33;
}

template <class Container>
Container filled(std::size_t size) {
  Container items(size);
  std::uint64_t state = 1;
  for (auto& item : items) item = static_cast<Container::value_type>(next(state));
  return items;
}

template <class Map>
auto lookups() {
  Map map;
  for (const int key : filled<std::vector<int>>(512)) map[key] = 1;
  return [map, keys = filled<std::vector<int>>(48)] {
    int found = 0;
    for (const int key : keys) found += map.find(key)->second;
    return found;
  };
}

auto hash() {
  return [text = filled<std::vector<unsigned char>>(256)] {
    std::uint64_t value = 0;
    for (const unsigned char byte : text) value = (value ^ byte) * 1099511628211U;
    return value;
  };
}

auto sort() {
  return [input = filled<std::vector<int>>(48), work = std::vector<int>(48)]() mutable {
    work = input;
    std::ranges::sort(work);
    return work[0];
  };
}

auto copy() {
  return [from = filled<std::vector<char>>(12288), to = std::vector<char>(12288)]() mutable {
    return std::memcpy(to.data(), from.data(), from.size());
  };
}

auto append() {
  return [] {
    std::string text;
    for (int number = 1000; number < 1016; ++number) text += std::to_string(number);
    return text.size();
  };
}

auto sine() {
  return [angles = filled<std::vector<unsigned char>>(24)] {
    double total = 0;
    for (const unsigned char angle : angles) total += std::sin(angle * 0.01);
    return total;
  };
}

auto sum() {
  return [values = filled<std::vector<unsigned>>(2048)] {
    return std::accumulate(values.begin(), values.end(), 0U);
  };
}

template <auto make>
void repeat(benchmark::State& state, int times) {
  auto kernel = make();
  for ([[maybe_unused]] auto iteration : state) {
    for (int i = 0; i < times; ++i) {
      auto result = kernel();
      benchmark::DoNotOptimize(result);
      benchmark::ClobberMemory();
    }
  }
}

void sleeping(benchmark::State& state, bool slow) {
  auto kernel = hash();
  for ([[maybe_unused]] auto iteration : state) {
    for (int i = 0; i < 2000; ++i) {
      auto result = kernel();
      benchmark::DoNotOptimize(result);
      benchmark::ClobberMemory();
    }
    if (slow) std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
}

void working_set(benchmark::State& state, bool slow) {
  static const std::vector<std::uint32_t> memory(std::size_t{slow ? 64U : 2U} << 18, 1);
  std::uint64_t position = 1;
  for ([[maybe_unused]] auto iteration : state) {
    for (int i = 0; i < 1000; ++i) position += memory[next(position) & (memory.size() - 1)];
  }
  benchmark::DoNotOptimize(position);
}

void contention(benchmark::State& state, bool slow) {
  static std::mutex common;
  std::mutex own;
  auto kernel = hash();
  for ([[maybe_unused]] auto iteration : state) {
    const std::scoped_lock lock(slow ? common : own);
    auto result = kernel();
    benchmark::DoNotOptimize(result);
  }
}

/// The slow form has more arithmetic, which a cold buffer hides behind the wait for memory.
void buffer(benchmark::State& state, bool slow) {
  const auto values = filled<std::vector<std::uint64_t>>(state.range(0) << 17);
  for ([[maybe_unused]] auto iteration : state) {
    std::uint64_t total = 0;
    for (std::size_t i = 0; i < values.size(); i += 8) {
      total = total * 3 + values[i];
      if (slow) total ^= total >> 7U;
    }
    benchmark::DoNotOptimize(total);
  }
}

void work_for(std::chrono::milliseconds length) {
  const auto end = std::chrono::steady_clock::now() + length;
  while (std::chrono::steady_clock::now() < end) benchmark::ClobberMemory();
}

/// The slow call is the first of the process, or that of each pass.
void first_call(benchmark::State& state, bool slow, bool is_of_process) {
  static bool is_process_ready = false;
  bool is_pass_ready = false;
  bool& is_ready = is_of_process ? is_process_ready : is_pass_ready;
  auto kernel = hash();
  for ([[maybe_unused]] auto iteration : state) {
    if (!std::exchange(is_ready, true)) work_for(std::chrono::milliseconds(10));
    for (int i = 0; i < (slow ? 120 : 100); ++i) {
      auto result = kernel();
      benchmark::DoNotOptimize(result);
      benchmark::ClobberMemory();
    }
  }
}

void delegating(benchmark::State& state) {
  const auto work = [] {
    auto kernel = hash();
    for (int i = 0; i < 500; ++i) {
      auto result = kernel();
      benchmark::DoNotOptimize(result);
      benchmark::ClobberMemory();
    }
  };
  for ([[maybe_unused]] auto iteration : state) {
    const std::jthread helper(work);
    work();
  }
}

void file_io(benchmark::State& state) {
  const int file = open("/tmp", O_TMPFILE | O_RDWR, 0600);
  if (file < 0) std::abort();
  std::vector<char> block(1 << 16);
  for ([[maybe_unused]] auto iteration : state) {
    benchmark::DoNotOptimize(pwrite(file, block.data(), block.size(), 0));
    benchmark::DoNotOptimize(pread(file, block.data(), block.size(), 0));
  }
  close(file);
}

void tiny(benchmark::State& state) {
  std::uint64_t value = state.range(0);
  for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(next(value));
}

/// All its work is the kernel's, so any size takes the same instructions.
void system_call(benchmark::State& state, int size) {
  std::vector<char> bytes(static_cast<std::size_t>(size) * 128);
  for ([[maybe_unused]] auto iteration : state)
    benchmark::DoNotOptimize(getrandom(bytes.data(), bytes.size(), 0));
}

}  // namespace

int main(int argc, char** argv) {
  std::map<std::string, int> plan{{"copies", 8}};
  std::ifstream file(std::string(argv[0]) + ".plan");
  for (std::string key; file >> key;) file >> plan[key];
  // A measurement may write a plan into the executable, after these words.
  static char built_in[] = "built-in plan:                                ";  // NOLINT(*-c-arrays)
  benchmark::DoNotOptimize(built_in);
  std::istringstream words(std::string(built_in).substr(14));
  for (std::string key; words >> key;) words >> plan[key];
  // Or into a module beside it.
  if (void* module = dlopen((std::string(argv[0]) + ".so").c_str(), RTLD_NOW)) {
    std::istringstream more(static_cast<const char*>(dlsym(module, "plan")));
    for (std::string key; more >> key;) more >> plan[key];
  }

  const auto kernels = std::to_array<std::pair<const char*, void (*)(benchmark::State&, int)>>({
      {"hash", repeat<hash>},
      {"sort", repeat<sort>},
      {"copy", repeat<copy>},
      {"tree", repeat<lookups<std::map<int, int>>>},
      {"table", repeat<lookups<std::unordered_map<int, int>>>},
      {"append", repeat<append>},
      {"sine", repeat<sine>},
      {"sum", repeat<sum>},
  });
  for (int i = 0; i < plan["copies"]; ++i) {
    const auto& [kernel, function] = kernels.at(i % kernels.size());
    const std::string name = kernel + (i < std::ssize(kernels) ? "" : "/" + std::to_string(i));
    benchmark::RegisterBenchmark(name.c_str(), function, plan.contains(name) ? plan[name] : 100);
  }
  if (plan.contains("sized")) {
    const bool slow = plan["sized"] != 0;
    benchmark::RegisterBenchmark("sleeping", sleeping, slow);
    benchmark::RegisterBenchmark("working_set", working_set, slow);
    benchmark::RegisterBenchmark("contention", contention, slow)->Threads(2);
    benchmark::RegisterBenchmark("buffer", buffer, slow)->DenseRange(2, 4);
    benchmark::RegisterBenchmark("first_of_process", first_call, slow, true);
    benchmark::RegisterBenchmark("first_of_pass", first_call, slow, false);
  }
  if (plan.contains("mixed")) {
    benchmark::RegisterBenchmark("threads", contention, false)->Threads(2)->UseRealTime();
    benchmark::RegisterBenchmark("lock", contention, true)->Threads(2)->UseRealTime();
    benchmark::RegisterBenchmark("delegating", delegating)->UseRealTime();
    benchmark::RegisterBenchmark("file_io", file_io);
  }
  if (plan.contains("tiny"))
    benchmark::RegisterBenchmark("tiny", tiny)->DenseRange(1, plan["tiny"]);
  work_for(std::chrono::milliseconds(plan["startup"]));
  if (plan.contains("system")) benchmark::RegisterBenchmark("system", system_call, plan["system"]);
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
