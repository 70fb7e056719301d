// How often `benched ab` and the usual methods cry wolf, and how often they catch a known slowdown.
//
//   accuracy [busy] [CASE[:TRIALS[:SEQUENTIAL_TRIALS]]]...
//
// Without cases it runs them all, which takes over two hours.
#include <algorithm>
#include <cstdio>
#include <functional>
#include <iostream>
#include <random>
#include <thread>

#include "benched/base/error.h"
#include "benched/os/host.h"
#include "benched/os/supervisor.h"
#include "benched/stats/summary.h"
#include "trial.h"

namespace benched::accuracy {
namespace {

constexpr std::array kernels{"hash", "sort", "copy", "tree", "table", "append", "sine", "sum"};

struct Setup {
  Trial trial;
  /// What is truly slower.
  std::set<std::string> culprits;
};

struct Case {
  std::string name;
  std::int64_t trials;
  std::function<Setup(std::size_t)> setup;
};

/// Both plans name the kernel, or the sides would also differ by an allocation.
Case one_slower(const std::string& name, std::int64_t trials, int percent, double threshold,
                double budget = 2) {
  return {name, trials, [=](std::size_t number) {
            const std::string kernel = kernels.at(number % kernels.size());
            return Setup{{.base_plan = kernel + " 100",
                          .head_plan = fmt::format("{} {}", kernel, 100 + percent),
                          .threshold = threshold,
                          .budget_seconds = budget},
                         {kernel}};
          }};
}

std::vector<Case> all_cases() {
  return {
      {"identical", 50, [](std::size_t) { return Setup{}; }},
      one_slower("3%", 40, 3, 1.5),
      {"300", 5,
       [](std::size_t number) {
         const std::size_t position = 100 + 43 * (number % 5);
         const std::string name =
             fmt::format("{}/{}", kernels.at(position % kernels.size()), position);
         return Setup{{.base_plan = fmt::format("copies 300 {} 100", name),
                       .head_plan = fmt::format("copies 300 {} 105", name),
                       .budget_seconds = 0.5},
                      {name}};
       }},
      {"hidden", 5,
       [](std::size_t) {
         return Setup{{"copies 5 hidden 0", "copies 5 hidden 1"},
                      {"sleeping", "working_set", "contention/threads:2"}};
       }},
      one_slower("1%", 16, 1, 0.5),
      one_slower("1%-in-1s", 16, 1, 0.5, 1),
      one_slower("2%", 16, 2, 1),
      one_slower("5%", 16, 5, 2.5),
  };
}

class Tally {
 public:
  void add(const Findings& findings, const std::set<std::string>& culprits) {
    seconds_.push_back(findings.seconds);
    caught_ += !culprits.empty() && std::ranges::includes(findings.flagged, culprits) ? 1 : 0;
    false_alarms_ += std::ranges::includes(culprits, findings.flagged) &&
                             std::ranges::includes(culprits, findings.undecided)
                         ? 0
                         : 1;
    undecided_ += findings.undecided.empty() ? 0 : 1;
    for (const auto& [name, ratio] : findings.ratios) {
      const bool is_culprit = culprits.contains(name);
      if (is_culprit && findings.unchanged.contains(name)) ++called_unchanged_;
      if (is_culprit || findings.flagged.contains(name))
        ratios_[name + (is_culprit ? "" : " (false)")].push_back(ratio);
      if (!is_culprit) ++innocent_;
      if (!is_culprit && findings.unchanged.contains(name)) ++cleared_;
    }
  }

  void print(const std::string& method, bool with_details) const {
    if (seconds_.empty()) return;
    fmt::print("  {:15} {} trials of {:.1f} s: {} caught, {} with a false alarm, {} undecided\n",
               method, seconds_.size(), stats::mean(seconds_), caught_, false_alarms_, undecided_);
    if (!with_details) return;
    if (cleared_ > 0) {
      fmt::print("    called unchanged: {} slowdowns, and {} of the {} others\n", called_unchanged_,
                 cleared_, innocent_);
    }
    for (const auto& [name, ratios] : ratios_) {
      fmt::print("    {}: {} ratios, median {:.3f}, from {:.3f} to {:.3f}\n", name, ratios.size(),
                 stats::median(ratios), stats::quantile(ratios, 0), stats::quantile(ratios, 1));
    }
  }

 private:
  std::vector<double> seconds_;
  int caught_ = 0;
  int false_alarms_ = 0;
  int undecided_ = 0;
  int called_unchanged_ = 0;
  int innocent_ = 0;
  int cleared_ = 0;
  std::map<std::string, std::vector<double>> ratios_;
};

void run_case(const Case& one, std::int64_t trials, std::int64_t sequential_trials,
              Spreads& spreads) {
  os::Launcher launcher;
  Tally paired;
  Tally u_test;
  Tally bare_threshold;
  for (std::int64_t number = 0; number < trials; ++number) {
    const Setup setup = one.setup(number);
    paired.add(run_ab(launcher, setup.trial, spreads), setup.culprits);
    if (number >= sequential_trials) continue;
    const SequentialFindings findings = run_sequential(launcher, setup.trial);
    u_test.add(findings.u_test, setup.culprits);
    bare_threshold.add(findings.bare_threshold, setup.culprits);
  }
  fmt::print("{}\n", one.name);
  paired.print("benched ab", true);
  u_test.print("U test", one.name == "hidden");
  bare_threshold.print("bare threshold", false);
  std::fflush(stdout);
}

/// Takes a CPU for 20 to 300 ms, then rests as long.
void compete(const std::stop_token& stop, int seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> length(0.02, 0.3);
  while (!stop.stop_requested()) {
    const double burst = length(random);
    for (const Stopwatch busy; busy.seconds() < burst;) random.discard(100);
    random.seed(++seed);
    std::this_thread::sleep_for(std::chrono::duration<double>(length(random)));
  }
}

void run(Strings arguments) {
  std::vector<std::jthread> competitors;
  if (std::erase(arguments, "busy") > 0) {
    for (const int cpu : os::allowed_cpus()) competitors.emplace_back(compete, cpu * 1'000'000);
  }
  const std::vector<Case> cases = all_cases();
  Strings names;
  std::ranges::transform(cases, std::back_inserter(names), &Case::name);
  Spreads spreads;
  for (const std::string& argument : arguments.empty() ? names : arguments) {
    const Strings parts = split(argument, ':');
    require_choice(parts[0], names);
    const Case& one = *std::ranges::find(cases, parts[0], &Case::name);
    const std::int64_t trials = parts.size() > 1 ? std::stol(parts[1]) : one.trials;
    run_case(one, trials, parts.size() > 2 ? std::stol(parts[2]) : trials, spreads);
  }
  fmt::print("spread of one pair's ratio\n");
  for (const auto& [name, values] : spreads)
    fmt::print("  {}: {:.1f}%\n", name, 100 * stats::median(values));
}

}  // namespace
}  // namespace benched::accuracy

int main(int argc, char** argv) try {
  if (argv[0] == benched::os::supervisor_name) return benched::os::supervise();
  benched::accuracy::run({argv + 1, argv + argc});
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
