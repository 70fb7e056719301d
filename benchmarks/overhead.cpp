// What isolation costs against the executable alone, and how peak_memory agrees with GNU time.
#include <fmt/format.h>

#include <cmath>
#include <iostream>

#include "benched/base/error.h"
#include "benched/model/json.h"
#include "benched/model/metric.h"
#include "benched/os/process.h"
#include "benched/os/supervisor.h"
#include "benched/stats/summary.h"

namespace benched {
namespace {

constexpr int trials = 7;

os::Outcome run(os::Launcher& launcher, const Strings& arguments) {
  os::Outcome outcome = launcher.run({.arguments = arguments, .output = os::Output::capture});
  if (!outcome.succeeded()) throw system_error("{}: {}", arguments[0], outcome.error_tail);
  return outcome;
}

bool measure_time(os::Launcher& launcher) {
  std::vector<double> alone;
  std::vector<double> isolated;
  std::vector<double> rechecked;
  for (int trial = 0; trial < trials; ++trial) {
    alone.push_back(
        run(launcher, {WORKLOADS_PROGRAM, "--benchmark_filter=^mix", "--benchmark_min_time=0.05"})
            .wall_seconds);
    // Nothing moves in a store's first run. In its second, noise decides how much is rechecked.
    const os::TemporaryFolder store;
    const Strings quick{BENCHED_PROGRAM, "run", "--quick",       WORKLOADS_PROGRAM,
                        "--benchmark",   "mix", "--results-dir", store.path()};
    isolated.push_back(run(launcher, quick).wall_seconds);
    if (trial % 3 == 0) rechecked.push_back(run(launcher, quick).wall_seconds);
  }
  const double ratio = stats::median(isolated) / stats::median(alone);
  fmt::print(
      "100 benchmarks at 0.05 s, median of {}: alone {:.2f} s, benched {:.2f} s, {:.3f} times "
      "(target 1.15); with rechecks {:.2f} s\n",
      trials, stats::median(alone), stats::median(isolated), ratio, stats::median(rechecked));
  return ratio <= 1.15;
}

bool measure_memory(os::Launcher& launcher, const std::string& name) {
  const std::string report =
      run(launcher, {"/usr/bin/time", "-v", WORKLOADS_PROGRAM, "--benchmark_filter=^" + name + "$",
                     "--benchmark_min_time=0.05"})
          .error_tail;
  constexpr std::string_view label = "Maximum resident set size (kbytes): ";
  const double reference = std::stod(report.substr(report.find(label) + label.size())) / 1024;
  const Run measured =
      parse_run(run(launcher, {BENCHED_PROGRAM, "run", "--quick", "--no-save", "--format", "json",
                               WORKLOADS_PROGRAM, "--benchmark", name})
                    .output);
  const double peak = measured.measurements.at(0)
                          .measures.at(peak_memory_measure)
                          .stats.find("median")
                          .value_or(NAN) /
                      (1 << 20);
  fmt::print("{}: time -v {:.2f} MiB, benched {:.2f} MiB, {:+.2f} MiB (target 2)\n", name,
             reference, peak, peak - reference);
  return std::abs(peak - reference) <= 2;
}

}  // namespace
}  // namespace benched

int main(int /*argc*/, char** argv) try {
  if (argv[0] == benched::os::supervisor_name) return benched::os::supervise();
  benched::os::Launcher launcher;
  bool met = benched::measure_time(launcher);
  for (const char* name : {"hold/0", "hold/16", "hold/512"}) {
    met = benched::measure_memory(launcher, name) && met;
  }
  return met ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
