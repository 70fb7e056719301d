// How often `changes` finds a step or a drift in seeded series, and how often it finds one in a
// suite that has none, beside two common rules. With a github-action-benchmark data.js as its
// argument, it also draws the noise from that history.
#include <fmt/format.h>

#include <cmath>
#include <functional>
#include <iostream>
#include <map>
#include <random>

#include "benched/formats/result_file.h"
#include "benched/stats/summary.h"
#include "benched/trend/changes.h"

namespace benched {
namespace {

constexpr std::size_t points = 200;
constexpr std::size_t suite_size = 100;
constexpr int suites = 1000;
constexpr int suites_with_changes = 40;

using Values = std::vector<double>;
/// One point's error, as a logarithm.
using Noise = std::function<double(std::mt19937_64&)>;

struct Alarm {
  std::size_t point;
  bool is_drift = false;
};
/// For each series of a suite.
using Alarms = std::vector<std::vector<Alarm>>;

/// Each benchmark has a series for each of `machines`, in turn.
Report report_of(const std::vector<Values>& suite, std::size_t machines,
                 std::size_t family_size = 1) {
  if (machines == 0) return {};
  const auto commits = static_cast<std::uint32_t>(suite.front().size());
  Report report{.runs = std::vector<ReportRun>(commits)};
  for (std::size_t i = 0; i < machines; ++i)
    report.contexts.push_back({.machine = std::to_string(i)});
  for (std::uint32_t i = 0; i < commits; ++i) report.runs[i].order = i;
  for (std::size_t index = 0; index < suite.size(); ++index) {
    if (index % machines == 0)
      report.benchmarks.push_back({{.family = std::to_string(index / machines / family_size)}});
    Series series{index % machines, time_measure, "s", Better::lower};
    for (std::uint32_t i = 0; i < commits; ++i) series.points.push_back({i, 1, {suite[index][i]}});
    report.benchmarks.back().series.push_back(std::move(series));
  }
  return report;
}

/// A provisional step is no finding: it fails nothing, and says that it may be an outlier.
Alarms by_changes(const std::vector<Values>& suite) {
  Alarms alarms(suite.size());
  for (const Change& change : find_changes(report_of(suite, 1), Metric{}).changes) {
    if (change.status != ChangeStatus::provisional)
      alarms[change.benchmark].push_back({change.run, change.kind == ChangeKind::drift});
  }
  return alarms;
}

Alarms by_rule(bool (*fires)(const Values&, std::size_t), const std::vector<Values>& suite) {
  Alarms alarms;
  for (const Values& values : suite) {
    alarms.emplace_back();
    for (std::size_t i = 1; i < points; ++i) {
      if (fires(values, i)) alarms.back().push_back({i});
    }
  }
  return alarms;
}

bool exceeds_previous(const Values& values, std::size_t i) {
  return values[i] > 1.05 * values[i - 1];
}

bool exceeds_z_score(const Values& values, std::size_t i) {
  constexpr std::size_t window = 20;
  if (i < window) return false;
  const auto past = std::span(values).subspan(i - window, window);
  return values[i] > stats::mean(past) + 3 * stats::standard_deviation(past);
}

struct Trial {
  std::vector<Values> suite;
  std::vector<std::size_t> places;
};

/// `shape` gives the true level at a point, for a place that is at least `margin` from the ends.
Trial make_trial(const Noise& noise, std::uint64_t seed, std::size_t margin,
                 const std::function<double(std::size_t, std::size_t)>& shape) {
  std::mt19937_64 engine(seed);
  Trial trial;
  for (std::size_t series = 0; series < suite_size; ++series) {
    trial.places.push_back(margin + engine() % (points - 2 * margin + 1));
    Values& values = trial.suite.emplace_back();
    for (std::size_t i = 0; i < points; ++i)
      values.push_back(shape(i, trial.places.back()) * std::exp(noise(engine)));
  }
  return trial;
}

using Method = std::function<Alarms(const std::vector<Values>&)>;

void measure_steps(const Method& method, const Noise& noise, std::size_t margin) {
  Values misses;
  for (int seed = 0; seed < suites_with_changes; ++seed) {
    const Trial trial = make_trial(noise, 10'000 + seed, margin,
                                   [](auto i, auto place) { return i < place ? 1 : 1.1; });
    const Alarms alarms = method(trial.suite);
    for (std::size_t series = 0; series < suite_size; ++series) {
      double nearest = INFINITY;
      for (const Alarm& alarm : alarms[series]) {
        if (!alarm.is_drift)
          nearest = std::min(nearest, std::abs(static_cast<double>(alarm.point) -
                                               static_cast<double>(trial.places[series])));
      }
      misses.push_back(nearest);
    }
  }
  fmt::print("    steps {} or more from an end, found within", margin);
  for (const double limit : {0.0, 2.0, 5.0, 10.0, static_cast<double>(points)}) {
    const auto found = std::ranges::count_if(misses, [&](double miss) { return miss <= limit; });
    fmt::print(" {}: {:.1f}%", limit,
               100.0 * static_cast<double>(found) / static_cast<double>(misses.size()));
  }
  fmt::print("\n");
}

void measure_drift(const Method& method, const Noise& noise) {
  double found = 0;
  for (int seed = 0; seed < suites_with_changes; ++seed) {
    const Trial trial = make_trial(noise, 20'000 + seed, 0, [](auto i, auto) {
      return 1 + 0.1 * static_cast<double>(i) / points;
    });
    for (const auto& alarms : method(trial.suite))
      found += std::ranges::any_of(alarms, &Alarm::is_drift) ? 1 : 0;
  }
  fmt::print("    10% drift reported as drift: {:.1f}%\n",
             100 * found / suites_with_changes / suite_size);
}

void measure_quiet(const Method& method, const Noise& noise) {
  double noisy_suites = 0;
  double total = 0;
  for (int seed = 0; seed < suites; ++seed) {
    const double before = total;
    for (const auto& alarms :
         method(make_trial(noise, seed, 0, [](auto, auto) { return 1; }).suite))
      total += static_cast<double>(alarms.size());
    noisy_suites += total > before ? 1 : 0;
  }
  fmt::print("    step-free suites that report anything: {:.1f}%, with {:.2f} findings each\n",
             100 * noisy_suites / suites, total / suites);
}

void measure(const std::string& title, const Noise& noise) {
  fmt::print("{}\n", title);
  for (const auto& [name, method] : std::vector<std::pair<std::string, Method>>{
           {"changes", by_changes},
           {"5% over the previous run", std::bind_front(by_rule, exceeds_previous)},
           {"z-score of 3 over 20 runs", std::bind_front(by_rule, exceeds_z_score)}}) {
    fmt::print("  {}\n", name);
    for (const std::size_t margin : {20, 5}) measure_steps(method, noise, margin);
    measure_drift(method, noise);
    measure_quiet(method, noise);
  }
}

struct Fleet {
  std::size_t machines;
  std::size_t family_size;
  /// The standard deviation of what each commit does to a benchmark on all machines alike.
  double shared_noise;
};

/// 12 commits of 40 benchmarks. From `place` on, the first family is 5% slower.
std::vector<Values> fleet_suite(const Fleet& fleet, const Noise& noise, std::size_t place,
                                std::mt19937_64& engine) {
  std::vector<Values> suite;
  for (std::size_t benchmark = 0; benchmark < 40; ++benchmark) {
    Values levels(12);
    for (std::size_t i = 0; i < levels.size(); ++i) {
      levels[i] = (benchmark < fleet.family_size && i >= place ? 1.05 : 1) *
                  std::exp(fleet.shared_noise * std::normal_distribution()(engine));
    }
    for (std::size_t machine = 0; machine < fleet.machines; ++machine) {
      for (double& value : suite.emplace_back(levels)) value *= std::exp(noise(engine));
    }
  }
  return suite;
}

/// The baseline sees the same series as unrelated benchmarks.
void measure_pooling(const std::string& title, const Fleet& fleet, const Noise& noise) {
  fmt::print("{}\n", title);
  for (const bool is_pooled : {true, false}) {
    double found = 0;
    double noisy_suites = 0;
    double with_provisional = 0;
    for (int seed = 0; seed < suites; ++seed) {
      std::mt19937_64 engine(seed);
      const auto search = [&](std::size_t place) {
        const auto suite = fleet_suite(fleet, noise, place, engine);
        return find_changes(is_pooled ? report_of(suite, fleet.machines, fleet.family_size)
                                      : report_of(suite, 1),
                            Metric{})
            .changes;
      };
      const auto is_sure = [](const Change& one) {
        return one.status != ChangeStatus::provisional;
      };
      const std::size_t place = 3 + seed % 7;
      const std::size_t moved = fleet.family_size * (is_pooled ? 1 : fleet.machines);
      found += std::ranges::any_of(search(place),
                                   [&](const Change& one) {
                                     return is_sure(one) && one.kind == ChangeKind::step &&
                                            one.benchmark < moved && one.run == place;
                                   })
                   ? 1
                   : 0;
      const std::vector<Change> false_ones = search(SIZE_MAX);
      noisy_suites += std::ranges::any_of(false_ones, is_sure) ? 1 : 0;
      with_provisional += false_ones.empty() ? 0 : 1;
    }
    fmt::print(
        "  {}: found at its commit {:.1f}%; step-free suites with a finding {:.1f}%, {:.1f}% with "
        "provisional ones\n",
        is_pooled ? "pooled" : "each series alone", 100 * found / suites,
        100 * noisy_suites / suites, 100 * with_provisional / suites);
  }
}

double plain_noise(std::mt19937_64& engine) {
  return std::normal_distribution<double>(0, 0.03)(engine);
}

double noise_with_outliers(std::mt19937_64& engine) {
  std::uniform_real_distribution<double> uniform;
  return plain_noise(engine) + (uniform(engine) < 0.02 ? std::log(1.2 + 0.8 * uniform(engine)) : 0);
}

/// Each logarithm, less the median of the 31 around it.
Values detrended(const fs::path& file) {
  SilentSink unheard;
  std::map<std::string, Values> history;
  for (const Run& run : ResultReader(ReadOptions{}).read(os::read_file(file), file, unheard)) {
    for (const Measurement& one : run.measurements)
      history[one.id].push_back(std::log(read_metric(one, {}).value_or(Reading{}).value));
  }
  constexpr std::ptrdiff_t reach = 15;
  Values residuals;
  for (const auto& [id, values] : history) {
    for (auto at = values.begin(); at != values.end(); ++at) {
      residuals.push_back(*at - stats::median({at - std::min(reach, at - values.begin()),
                                               at + std::min(reach + 1, values.end() - at)}));
    }
  }
  return residuals;
}

}  // namespace
}  // namespace benched

int main(int argc, char** argv) try {
  using namespace benched;
  measure_pooling("one benchmark on 6 machines, 3% noise", {6, 1, 0}, plain_noise);
  measure_pooling("the same with outliers", {6, 1, 0}, noise_with_outliers);
  measure_pooling("the same with 1% of noise that all machines share", {6, 1, 0.01}, plain_noise);
  measure_pooling("a family of 8 on one machine, 3% noise", {1, 8, 0}, plain_noise);
  measure("3% noise, and 2% of points 20% to 100% slower", noise_with_outliers);
  measure("2% noise with heavy tails (Student's t, 2 degrees)", [](std::mt19937_64& engine) {
    return 0.02 * std::student_t_distribution<double>(2)(engine);
  });
  if (argc < 2) return 0;
  const Values residuals = detrended(argv[1]);
  measure(fmt::format("{} real residuals: robust deviation {:.1f}%, standard deviation {:.1f}%",
                      residuals.size(), 148.26 * stats::median_absolute_deviation(residuals),
                      100 * stats::standard_deviation(residuals)),
          [&](std::mt19937_64& engine) { return residuals[engine() % residuals.size()]; });
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
