// `bisect` in real CMake repositories of 32 commits, of which one is 5% slower and one does not
// build. The baseline measures each commit once and follows the bigger gap.
//
//   ./dev measure bisection TRIALS [busy]
#include <fmt/format.h>

#include <iostream>
#include <nlohmann/json.hpp>
#include <random>
#include <thread>

#include "benched/base/error.h"
#include "benched/base/time.h"
#include "benched/os/process.h"
#include "benched/os/supervisor.h"

namespace benched {
namespace {

constexpr int commits = 32;

constexpr const char* cmake_lists = R"(cmake_minimum_required(VERSION 3.16)
project(subject CXX)
find_package(benchmark REQUIRED)
add_executable(bench bench.cpp work.cpp)
target_link_libraries(bench benchmark::benchmark_main)
)";

constexpr const char* bench_source = R"(#include <benchmark/benchmark.h>
unsigned long work(unsigned long);
static void BM_work(benchmark::State& state) {
  unsigned long value = 1;
  for (auto _ : state) benchmark::DoNotOptimize(value = work(value));
}
BENCHMARK(BM_work);
)";

/// Each commit also adds unused code, which moves what is measured to other addresses.
constexpr const char* work_source = R"(asm(".pushsection .text\n.skip {}, 0\n.popsection");
unsigned long work(unsigned long value) {{
  for (int i = 0; i < {}; ++i) value = (value ^ value >> 7) * 1099511628211U + i;
  return value{}
}}
)";

class Trial {
 public:
  /// A `culprit` of 0 plants no regression.
  Trial(int culprit, int broken) {
    os::create_folders(project());
    os::write_file(project() / "CMakeLists.txt", cmake_lists);
    os::write_file(project() / "bench.cpp", bench_source);
    os::write_file(project() / "work.cpp", "");
    shell(R"(git init -q && "$0" init)");
    for (int i = 0; i < commits; ++i) {
      os::write_file(project() / "work.cpp",
                     fmt::format(work_source, 24 * i + 1, culprit > 0 && i >= culprit ? 2100 : 2000,
                                 i == broken ? "" : ";"));
      hashes.push_back(trim(
          shell(fmt::format("git add . && git -c user.name=benched -c "
                            "user.email=benched@example.com commit -qm {} && git rev-parse HEAD",
                            i))));
    }
  }

  Strings bisect() {
    return nlohmann::json::parse(shell(fmt::format(
        R"("$0" bisect {} HEAD --benchmark BM_work --format json)", hashes.front())))["commits"];
  }

  std::string bisect_unpaired() {
    int good = 0;
    int bad = commits - 1;
    double low = time_of(good).value_or(0);
    double high = time_of(bad).value_or(0);
    while (bad - good > 1) {
      int middle = (good + bad) / 2;
      auto time = time_of(middle);
      if (!time && bad - good == 2) break;
      if (!time) time = time_of(++middle);
      const bool is_bad = time.value_or(0) - low > high - time.value_or(0);
      (is_bad ? bad : good) = middle;
      (is_bad ? high : low) = time.value_or(0);
    }
    return hashes[bad];
  }

  Strings hashes;

 private:
  [[nodiscard]] fs::path project() const { return scratch_.path() / "project"; }

  std::optional<double> time_of(int commit) {
    const std::string json = shell(fmt::format(
        R"("$0" run --revisions {0} >&2 && "$0" show {0} --format json; true)", hashes[commit]));
    if (json.empty()) return std::nullopt;
    return nlohmann::json::parse(json)["measurements"][0]["measures"]["time"]["stats"]["median"];
  }

  std::string shell(const std::string& command) {
    const fs::path output = scratch_.path() / "output";
    os::Process process{
        .arguments = {"/bin/sh", "-c", "exec >\"$1\"; " + command, BENCHED_PROGRAM, output},
        .working_directory = project()};
    process.variables["BENCHED_CACHE_DIR"] = scratch_.path() / "cache";
    const os::Outcome outcome = launcher_.run(process);
    if (!outcome.succeeded()) throw system_error("{}", outcome.error_tail);
    return os::read_file(output);
  }

  os::TemporaryFolder scratch_;
  os::Launcher launcher_;
};

/// Takes a CPU for 20 to 300 ms, then rests as long.
void compete(const std::stop_token& stop) {
  std::mt19937 engine(std::random_device{}());
  std::uniform_real_distribution seconds(0.02, 0.3);
  while (!stop.stop_requested()) {
    for (const Deadline burst(seconds(engine)); !burst.has_passed();) {
    }
    std::this_thread::sleep_for(std::chrono::duration<double>(seconds(engine)));
  }
}

void run_trial(std::uint64_t seed, bool has_regression) {
  std::mt19937_64 engine(seed);
  const auto culprit = static_cast<int>(1 + engine() % (commits - 1));
  // Where the culprit or its parent does not build, a range is the only right answer.
  int broken = culprit;
  while (broken == culprit || broken == culprit - 1)
    broken = static_cast<int>(1 + engine() % (commits - 2));
  // In every other trial it is the first that is tried.
  constexpr int middle = (commits - 1) / 2;
  if (seed % 2 == 0 && culprit != middle && culprit != middle + 1) broken = middle;
  Trial trial(has_regression ? culprit : 0, broken);
  const Strings truth = has_regression ? Strings{trial.hashes[culprit]} : Strings{};
  const Stopwatch clock;
  const Strings named = trial.bisect();
  const double seconds = clock.seconds();
  const bool is_baseline_right = has_regression && trial.bisect_unpaired() == truth.front();
  fmt::print("{}: bisect {} ({} named, {:.0f} s); once each: {}\n",
             has_regression ? fmt::format("culprit {}", culprit) : "no regression",
             named == truth ? "right" : "WRONG", named.size(), seconds,
             is_baseline_right ? "right" : "wrong");
  std::fflush(stdout);
}

}  // namespace
}  // namespace benched

int main(int argc, char** argv) try {
  using namespace benched;
  if (argv[0] == os::supervisor_name) return os::supervise();
  const int trials = argc > 1 ? std::stoi(argv[1]) : 10;
  std::vector<std::jthread> competitors(argc > 2 ? std::thread::hardware_concurrency() : 0);
  for (std::jthread& competitor : competitors) competitor = std::jthread(compete);
  for (const bool has_regression : {true, false}) {
    for (int seed = 0; seed < trials; ++seed) run_trial(seed, has_regression);
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
