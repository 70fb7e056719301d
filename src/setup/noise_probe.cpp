#include "benched/setup/noise_probe.h"

#include <array>
#include <ctime>
#include <random>

#include "benched/base/error.h"
#include "benched/os/host.h"
#include "benched/pairing/pair_runner.h"

namespace benched {
namespace {

constexpr std::string_view probe_flag = "--as-noise-probe";
constexpr std::array probe_workloads{"arithmetic", "sorting"};

std::uint64_t scramble(std::uint64_t state) {
  state = state * 6364136223846793005U + 1442695040888963407U;
  return state ^ (state >> 29U);
}

/// Some tens of microseconds. One keeps to registers; the other allocates, branches and uses the
/// cache.
std::uint64_t work(bool sorts, std::uint64_t state) {
  if (!sorts) {
    for (int step = 0; step < 20000; ++step) state = scramble(state);
    return state;
  }
  std::vector<std::uint64_t> values(1000);
  for (std::uint64_t& value : values) value = state = scramble(state);
  std::ranges::sort(values);
  return state + values.front();
}

class ProbeRunner {
 public:
  /// Wall times alone, and CPU times on a shared core.
  std::pair<double, double> pair(const std::string& workload, const std::string& seconds,
                                 bool shared) {
    os::Process process{.arguments = {os::own_program, std::string(probe_flag), workload, seconds},
                        .output = os::Output::capture};
    if (!cpus_.empty()) process.cpu = cpus_[random_() % cpus_.size()];
    std::array<double, 2> times{};
    for (os::Launcher& launcher : launchers_) {
      if (shared) launcher.start(process);
    }
    for (std::size_t turn = 0; turn < 2; ++turn) {
      const os::Outcome outcome =
          shared ? launchers_.at(turn).wait({}) : launchers_.at(turn).run(process);
      if (!outcome.succeeded()) throw system_error("the noise probe {}", outcome.describe());
      times.at(turn) = parse_number(split_words(outcome.output).at(shared ? 1 : 0)).value_or(0);
    }
    if (random_() % 2 == 0) std::swap(times[0], times[1]);
    return {times[0], times[1]};
  }

 private:
  std::array<os::Launcher, 2> launchers_;
  std::vector<int> cpus_ = os::allowed_cpus();
  std::mt19937 random_{std::random_device()()};
};

}  // namespace

std::vector<NoiseSamples> sample_noise(double seconds, Sink& sink) {
  const MinTimes min_times = choose_min_times(std::nullopt, 0, seconds);
  ProbeRunner runner;
  std::vector<NoiseSamples> all;
  all.reserve(probe_workloads.size());
  for (const char* workload : probe_workloads) all.push_back({workload});
  // In turns, so that each workload's drift is that of the whole time.
  const double total = seconds * static_cast<double>(all.size());
  const Stopwatch clock;
  do {
    sink.progress({0, 1, "measuring the noise", total - clock.seconds()});
    for (NoiseSamples& samples : all) {
      samples.alone.push_back(runner.pair(samples.workload, min_times.alone, false));
      for (int i = 0; i < 2; ++i)
        samples.shared_core.push_back(runner.pair(samples.workload, min_times.shared_core, true));
    }
  } while (clock.seconds() < total);
  return all;
}

bool is_noise_probe(const Strings& arguments) {
  return arguments.size() == 4 && arguments[1] == probe_flag;
}

int run_noise_probe(const Strings& arguments, std::ostream& out) {
  const bool sorts = arguments[2] == probe_workloads[1];
  const double least = parse_number(arguments[3]).value_or(0) * CLOCKS_PER_SEC;
  std::uint64_t state = work(sorts, 1);
  const Stopwatch wall;
  const std::clock_t start = std::clock();
  double repeats = 0;
  double ticks = 0;
  do {
    for (int i = 0; i < 4; ++i, ++repeats) state = work(sorts, state);
    ticks = static_cast<double>(std::clock() - start);
  } while (ticks < least);
  // The state is printed so that the work cannot be optimized away.
  out << fmt::format("{} {} {}\n", wall.seconds() / repeats, ticks / CLOCKS_PER_SEC / repeats,
                     state);
  return 0;
}

}  // namespace benched
