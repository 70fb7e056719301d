#include "trial.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "benched/base/error.h"
#include "benched/formats/google_benchmark.h"
#include "benched/model/json.h"
#include "benched/stats/summary.h"
#include "benched/store/store.h"

namespace benched::accuracy {
namespace {

/// Fresh copies, so that each trial gets other pages of the file cache, as fresh builds do.
std::array<std::string, 2> install(const Trial& trial, const fs::path& folder) {
  const auto side = [&](const char* name, const std::string& plan) {
    os::create_folders(folder / name);
    fs::copy_file(KERNELS_PROGRAM, folder / name / "kernels");
    os::write_file(folder / name / "kernels.plan", plan);
    return (folder / name / "kernels").string();
  };
  return {side("base", trial.base_plan), side("head", trial.head_plan)};
}

void add_spreads(const Run& base, const Run& head, Spreads& spreads) {
  for (std::size_t i = 0; i < head.measurements.size(); ++i) {
    for (const auto& [measure, schedule] :
         {std::pair(time_measure, "alone"), std::pair(shared_cpu_time_measure, "shared")}) {
      if (!head.measurements[i].measures.contains(measure)) continue;
      std::vector<double> ratios = head.measurements[i].measures.at(measure).samples;
      const std::vector<double>& before = base.measurements.at(i).measures.at(measure).samples;
      for (std::size_t pair = 0; pair < ratios.size(); ++pair)
        ratios[pair] = std::log(ratios[pair] / before.at(pair));
      spreads[head.measurements[i].family + " " + schedule].push_back(
          1.4826 * stats::median_absolute_deviation(ratios));
    }
  }
}

/// Mann and Whitney's U, two-sided at p < 0.05 by the normal approximation, and only when slower.
bool is_slower_by_u_test(const std::vector<double>& base, const std::vector<double>& head) {
  double wins = 0;
  for (const double before : base) {
    for (const double after : head) wins += after > before ? 1 : 0;
  }
  const auto pairs = static_cast<double>(base.size() * head.size());
  const double deviation =
      std::sqrt(pairs * static_cast<double>(base.size() + head.size() + 1) / 12);
  return (wins - pairs / 2 - 0.5) / deviation > 1.96;
}

}  // namespace

Findings run_ab(os::Launcher& launcher, const Trial& trial, Spreads& spreads) {
  const os::TemporaryFolder folder;
  const auto [base, head] = install(trial, folder.path());
  const os::Outcome outcome = launcher.run(
      {.arguments = {BENCHED_PROGRAM, "ab", base, head, "--format=json",
                     fmt::format("--budget={}", trial.budget_seconds),
                     fmt::format("--fail-if=median:{}%", trial.threshold), "--results-dir=runs"},
       .working_directory = folder.path(),
       .output = os::Output::capture});
  constexpr int undecided = 6;
  if (outcome.ending != os::Ending::exited || (outcome.code > 1 && outcome.code != undecided))
    throw system_error("{}", outcome.error_tail);
  Findings findings{.seconds = outcome.wall_seconds};
  const Json comparison = parse_json(outcome.output);
  for (const Json& row : comparison.at("rows")) {
    const std::string name = replace_all(row.at("id").get<std::string>(), "kernels::", "");
    if (row.at("gate_failed") == true) findings.flagged.insert(name);
    if (row.contains("undecided")) findings.undecided.insert(name);
    if (row.at("verdict") == "unchanged") findings.unchanged.insert(name);
    findings.ratios[name] = row.at("ratio");
  }
  SilentSink sink;
  Store store(folder.path() / "runs", sink);
  const std::vector<RunKey> keys = store.list();
  add_spreads(store.read(keys.at(1)), store.read(keys.at(0)), spreads);
  return findings;
}

SequentialFindings run_sequential(os::Launcher& launcher, const Trial& trial) {
  constexpr int repetitions = 10;
  // The library aims at 1.4 times the minimum, and its first repetition searches for the count.
  const double min_time = trial.budget_seconds / 2 / repetitions / 1.45;
  const os::TemporaryFolder folder;
  SilentSink sink;
  SequentialFindings findings;
  std::vector<BenchmarkOutput> sides;
  for (const std::string& program : install(trial, folder.path())) {
    const os::Outcome outcome =
        launcher.run({.arguments = {program, "--benchmark_format=json",
                                    fmt::format("--benchmark_repetitions={}", repetitions),
                                    fmt::format("--benchmark_min_time={}", min_time)},
                      .output = os::Output::capture});
    findings.u_test.seconds = findings.bare_threshold.seconds += outcome.wall_seconds;
    sides.push_back(read_benchmark_output(outcome.output, "kernels", sink));
  }
  for (std::size_t i = 0; i < sides[1].measurements.size(); ++i) {
    const std::string& name = sides[1].measurements[i].name;
    const std::vector<double>& base = sides[0].measurements.at(i).measures.at(time_measure).samples;
    const std::vector<double>& head = sides[1].measurements[i].measures.at(time_measure).samples;
    const double ratio = stats::median(head) / stats::median(base);
    findings.u_test.ratios[name] = findings.bare_threshold.ratios[name] = ratio;
    if (is_slower_by_u_test(base, head)) findings.u_test.flagged.insert(name);
    if (ratio > 1 + trial.threshold / 100) findings.bare_threshold.flagged.insert(name);
  }
  return findings;
}

}  // namespace benched::accuracy
