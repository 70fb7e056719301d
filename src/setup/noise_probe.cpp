#include "benched/setup/noise_probe.h"

#include <array>

#include "benched/base/error.h"
#include "benched/os/process.h"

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

std::pair<double, double> run_round(os::Launcher& launcher, const std::string& workload) {
  const os::Outcome outcome =
      launcher.run({.arguments = {os::own_program, std::string(probe_flag), workload},
                    .output = os::Output::capture});
  if (!outcome.succeeded()) throw system_error("the noise probe {}", outcome.describe());
  const Strings times = split_words(outcome.output);
  return {parse_number(times.at(0)).value_or(0), parse_number(times.at(1)).value_or(0)};
}

}  // namespace

std::vector<NoiseSamples> sample_noise(double seconds, Sink& sink) {
  os::Launcher launcher;
  std::vector<NoiseSamples> all;
  all.reserve(probe_workloads.size());
  for (const char* workload : probe_workloads) all.push_back({workload});
  // In turns, so that each workload's drift is that of the whole time.
  const Deadline deadline(seconds * static_cast<double>(all.size()));
  do {
    sink.progress({0, 1, "measuring the noise", deadline.seconds_left()});
    for (NoiseSamples& samples : all)
      samples.rounds.push_back(run_round(launcher, samples.workload));
  } while (!deadline.has_passed());
  return all;
}

bool is_noise_probe(const Strings& arguments) {
  return arguments.size() == 3 && arguments[1] == probe_flag;
}

/// A round in one process: two sides take turns at the same work, and the median turn counts.
int run_noise_probe(const Strings& arguments, std::ostream& out) {
  const bool sorts = arguments[2] == probe_workloads[1];
  std::uint64_t state = work(sorts, 1);
  std::array<std::array<double, 2>, 5> turns{};
  for (std::array<double, 2>& turn : turns) {
    for (double& seconds : turn) {
      const Stopwatch stopwatch;
      for (int i = 0; i < 4; ++i) state = work(sorts, state);
      seconds = stopwatch.seconds();
    }
  }
  std::ranges::sort(turns, {}, [](const auto& turn) { return turn[1] / turn[0]; });
  const auto [first, second] = turns[turns.size() / 2];
  // The state is printed so that the work cannot be optimized away.
  out << fmt::format("{} {} {}\n", first, second, state);
  return 0;
}

}  // namespace benched
