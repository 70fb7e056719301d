// Seeded simulations of the paired gate. The noise is drawn from the generator's raw bits, which
// unlike the standard distributions are the same in every standard library.
#include <numbers>
#include <random>

#include "benched/analysis/comparison.h"
#include "benched/analysis/paired.h"
#include "benched/measure/collector.h"
#include "benched/pairing/scheduler.h"
#include "support/checks.h"

namespace benched::test {
namespace {

struct Conditions {
  /// The chance that a spell starts or ends before a process.
  double unrest = 0.02;
  bool has_equal_counts = false;
};

/// A machine with Cauchy noise, a drift, spells that double the time, and a slower second process.
class NoisyMachine {
 public:
  explicit NoisyMachine(int seed, const Conditions& conditions = {})
      : random_(seed), unrest_(conditions.unrest) {}

  /// Base's time, then head's.
  std::array<double, 2> pair(double ratio) {
    std::array<double, 2> times{1, ratio};
    const std::size_t first = random_() % 2;
    times.at(first) *= slowdown();
    times.at(1 - first) *= slowdown() * 1.004;
    return times;
  }

 private:
  double uniform() { return (static_cast<double>(random_()) + 0.5) / 4294967296.0; }

  double slowdown() {
    drift_ += 0.0005;
    if (uniform() < unrest_) spell_ = 3 - spell_;
    const double cauchy = std::tan(std::numbers::pi * (uniform() - 0.5));
    return spell_ * (1 + drift_) * std::exp(std::clamp(0.005 * cauchy, -3.0, 3.0));
  }

  std::mt19937 random_;
  double unrest_;
  double drift_ = 0;
  double spell_ = 1;
};

void add_pairs(NoisyMachine& machine, double ratio, std::size_t count, Measurement& base,
               Measurement& head, PairStage stage = PairStage::adaptive) {
  const std::array measures{&base.measures[time_measure], &head.measures[time_measure]};
  for (std::size_t pair = 0; pair < count; ++pair) {
    const auto times = machine.pair(ratio);
    for (std::size_t side = 0; side < 2; ++side) {
      Measure& measure = *measures.at(side);
      if (!measure.pairing) measure = {.unit = "s", .better = Better::lower};
      Pairing& pairing = measure.pairing ? *measure.pairing : measure.pairing.emplace();
      pairing.indexes.push_back(std::ssize(measure.samples));
      pairing.stages.push_back(stage);
      measure.samples.push_back(times.at(side));
    }
  }
  for (Measure* measure : measures) summarize(*measure);
}

void add_count(Measurement& benchmark) {
  summarize(benchmark.measures[instructions_measure] = {
                .better = Better::lower, .samples = {1000}, .counted = Counted::exact});
}

std::array<Run, 2> paired_runs(std::size_t benchmarks) {
  const std::vector<Measurement> blank(benchmarks);
  return {
      {{{.run_id = "base", .pair = Pair{}}, blank}, {{.run_id = "head", .pair = Pair{}}, blank}}};
}

/// Benchmark 0 is `ratio` times slower. Each pair takes a second of simulated time.
class SimulatedPairs final : public PairSource {
 public:
  SimulatedPairs(const NoisyMachine& machine, double ratio) : machine_(machine), ratio_(ratio) {}

  bool run_pair(MatchedBenchmark& match, PairSchedule schedule, PairStage stage,
                std::optional<double> /*seconds_left*/) override {
    const auto times = machine_.pair(match.newest().named->raw_name == "0" ? ratio_ : 1);
    const Pairing label{schedule, {match.next_index++}, {stage}};
    for (std::size_t side = 0; side < 2; ++side) {
      Measurement result{.id = match.newest().named->raw_name};
      summarize(result.measures[time_measure] = {
                    .unit = "s", .better = Better::lower, .samples = {times.at(side)}});
      collect(*match.sides.at(side).named, {result}, label);
    }
    ++seconds_;
    return true;
  }
  [[nodiscard]] double seconds() const override { return seconds_; }

 private:
  NoisyMachine machine_;
  double ratio_;
  double seconds_ = 0;
};

/// `ab`'s own scheduler spends a budget of 30 pairs for each benchmark.
Comparison simulate(int seed, std::size_t benchmarks, double ratio, const Policy& policy,
                    const TimeLimits& limits = {.budget_seconds = 30},
                    const Conditions& conditions = {}) {
  Target suite;
  for (std::size_t number = 0; number < benchmarks; ++number) {
    const std::string name = std::to_string(number);
    Measurement benchmark{.id = name, .name = name};
    if (conditions.has_equal_counts) add_count(benchmark);
    suite.names.push_back({name, {benchmark}});
  }
  std::array<std::vector<Target>, 2> sides{{{suite}, {suite}}};
  const PairGate gate{policy, RunReader(Config{})};
  std::vector<MatchedBenchmark> matches = match_benchmarks(sides[0], sides[1], gate.reader);
  SimulatedPairs source(NoisyMachine(seed, conditions), ratio);
  SilentSink sink;
  measure_pairs(source, matches, gate, limits, sink);
  std::array<Run, 2> runs = paired_runs(0);
  for (std::size_t side = 0; side < 2; ++side)
    runs.at(side).measurements = measured_benchmarks(sides.at(side));
  return compare_runs(runs[0], runs[1], {}, policy);
}

Policy gate(const std::string& threshold, double confidence) {
  return {.thresholds = {parse_threshold(threshold, {}, {})}, .confidence = confidence};
}

}  // namespace

TEST_CASE("false alarms stay within the allowance for 8 benchmarks and for 300", "[slow]") {
  // A threshold of 0 leaves the statistics alone to hold the line. 20% may be wrong, half upwards.
  // Half of all rows stay undecided at it, so their overtime is kept short.
  for (const auto& [benchmarks, suites] : {std::pair(8, 300), std::pair(300, 30)}) {
    int alarms = 0;
    for (int seed = 0; seed < suites; ++seed) {
      alarms += simulate(seed, benchmarks, 1, gate("0%", 0.8),
                         {.budget_seconds = 30, .max_seconds = 36.0 * benchmarks})
                        .gate.failed.empty()
                    ? 0
                    : 1;
    }
    CHECK(alarms <= suites / 10);
  }
}

TEST_CASE("one slowdown among 300 is found and nothing else", "[slow]") {
  for (int seed = 0; seed < 5; ++seed) {
    const Comparison comparison = simulate(seed, 300, 1.05, gate("1.5%", 0.99));
    CHECK(comparison.gate.failed.size() == 1);
    CHECK(comparison.rows.front().id == "0");
    CHECK(comparison.rows.front().ratio.value_or(0) == near(1.05, 0.015));
  }
}

TEST_CASE("long pairs give the size of a large change") {
  std::array<Run, 2> runs = paired_runs(1);
  NoisyMachine machine(1);
  add_pairs(machine, 2, 40, runs[0].measurements[0], runs[1].measurements[0]);
  add_pairs(machine, 5, 7, runs[0].measurements[0], runs[1].measurements[0], PairStage::sizing);
  const Row row = compare_runs(runs[0], runs[1], {}, gate("2%", 0.99)).rows.at(0);
  CHECK(row.gate_failed);
  CHECK(row.ratio.value_or(0) == near(5, 0.05));
  CHECK(row.interval.value_or(Interval{}).low == near(2, 0.05));
}

TEST_CASE("a tail that got worse is never called unchanged") {
  std::array<Run, 2> runs = paired_runs(1);
  NoisyMachine machine(1);
  add_pairs(machine, 1, 100, runs[0].measurements[0], runs[1].measurements[0]);
  add_pairs(machine, 10, 15, runs[0].measurements[0], runs[1].measurements[0]);
  const auto verdict = [&](const char* threshold) {
    Policy policy = gate(threshold, 0.99);
    policy.metrics = {policy.thresholds[0].metric};
    return compare_runs(runs[0], runs[1], {}, policy).rows.at(0).verdict;
  };
  CHECK(verdict("median:10%") == Verdict::unchanged);
  CHECK(verdict("p95:10%") == Verdict::inconclusive);
}

TEST_CASE("the statistic that was asked for is judged") {
  const auto row_for = [](const std::string& threshold, double tail) {
    std::array<Run, 2> runs = paired_runs(1);
    NoisyMachine machine(1);
    for (int round = 0; round < 60; ++round) {
      add_pairs(machine, 1, 3, runs[0].measurements[0], runs[1].measurements[0]);
      add_pairs(machine, tail, 2, runs[0].measurements[0], runs[1].measurements[0]);
    }
    Policy policy = gate(threshold, 0.99);
    policy.metrics = {policy.thresholds[0].metric};
    return compare_runs(runs[0], runs[1], {}, policy).rows.at(0);
  };
  CHECK(row_for("mean:5%", 50).ratio.value_or(0) == near(20.6, 0.1));
  for (const char* threshold : {"mean:5%", "ops:5%", "p95:5%", "max:5%"}) {
    CHECK(row_for(threshold, 50).gate_failed);
    CHECK_FALSE(row_for(threshold, 1).gate_failed);
  }
  CHECK_FALSE(row_for("min:5%", 50).gate_failed);
}

TEST_CASE("false alarms stay within the allowance for a mean and for a tail", "[slow]") {
  for (const char* threshold : {"mean:0%", "p95:0%"}) {
    Policy policy = gate(threshold, 0.8);
    policy.metrics = {policy.thresholds[0].metric};
    int alarms = 0;
    for (int seed = 0; seed < 50; ++seed)
      alarms += simulate(seed, 1, 1, policy).gate.failed.empty() ? 0 : 1;
    CHECK(alarms <= 5);
  }
}

TEST_CASE("equal counts do not excuse a time over the threshold on a busy machine") {
  const auto failures = [](double ratio) {
    int failed = 0;
    for (int seed = 0; seed < 40; ++seed) {
      const Row row = simulate(seed, 1, ratio, gate("median:5%", 0.99), {.budget_seconds = 100},
                               {.unrest = 0.3, .has_equal_counts = true})
                          .rows.at(0);
      if (row.verdict == Verdict::unchanged) CHECK(row.ratio <= 1.05);
      failed += row.gate_failed ? 1 : 0;
    }
    return failed;
  };
  CHECK(failures(1.08) >= 36);
  CHECK(failures(1) == 0);
}

TEST_CASE("equal counts do not excuse a time over the threshold after relinking") {
  const auto row_for = [](double first_set, double second_set) {
    std::array<Run, 2> runs = paired_runs(1);
    Measurement& base = runs[0].measurements[0];
    Measurement& head = runs[1].measurements[0];
    NoisyMachine machine(1);
    add_pairs(machine, 1, 8, base, head);
    for (std::size_t i = 0; i < 8; ++i) {
      head.measures[time_measure].samples[i] =
          base.measures[time_measure].samples[i] * (i < 4 ? first_set : second_set);
    }
    for (Measurement* side : {&base, &head}) {
      side->placed = side->measures;
      add_count(*side);
    }
    return compare_runs(runs[0], runs[1], {}, gate("median:2%", 0.99)).rows.at(0);
  };
  CHECK(row_for(0.99, 1.02).evidence == Evidence::counts);
  CHECK(row_for(1.015, 1.045).undecided);
}

TEST_CASE("an undecided gate gets up to five times its budget") {
  const auto pairs_for = [](const std::string& threshold) {
    Policy policy = gate(threshold, 0.99);
    policy.metrics = {policy.thresholds[0].metric};
    return simulate(1, 1, 1, policy).rows.at(0).pairs;
  };
  CHECK(pairs_for("median:5%") <= 30);
  // A tail has no interval before 110 pairs.
  CHECK(pairs_for("p95:5%") >= 110);
  CHECK(pairs_for("p95:5%") <= 150);
}

TEST_CASE("an interval covers the truth however often it is looked at", "[slow]") {
  constexpr int series = 300;
  const double truth = std::log(1.03);
  int ever_wrong = 0;
  for (int seed = 0; seed < series; ++seed) {
    NoisyMachine machine(seed);
    std::vector<double> differences;
    stats::Shift shift;
    while (differences.size() < 100 && shift.low <= truth && truth <= shift.high) {
      const auto [base, head] = machine.pair(1.03);
      differences.push_back(std::log(head / base));
      if (differences.size() % 5 == 0) shift = stats::paired_shift(differences, 0.05);
    }
    const bool covers = shift.low <= truth && truth <= shift.high;
    ever_wrong += covers ? 0 : 1;
    if (covers) REQUIRE(shift.high - shift.low < 0.03);
  }
  CHECK(ever_wrong <= series / 10);
}

}  // namespace benched::test
