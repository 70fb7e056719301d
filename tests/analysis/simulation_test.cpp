// Seeded simulations of the paired gate.
#include "support/simulation.h"

#include "support/checks.h"

namespace benched::test {
namespace {

auto always(double ratio) {
  return [ratio](std::size_t) { return ratio; };
}

Row first_row(const Simulated& machine, const Policy& policy) {
  return simulate(machine, policy).rows.at(0);
}

/// In how many of that many suites, each with its own seed, any row failed.
int alarms(Simulated machine, int suites, const Policy& policy) {
  int count = 0;
  for (machine.seed = 0; machine.seed < suites; ++machine.seed)
    count += simulate(machine, policy).gate.failed.empty() ? 0 : 1;
  return count;
}

}  // namespace

// A threshold of 0 leaves the statistics alone to hold the line. 20% may be wrong, half upwards.
TEST_CASE("the suite's confidence holds for any size, noise and layout", "[slow]") {
  const Policy policy = gate_on("0%", 0.8);
  for (const auto& [benchmarks, suites] : {std::pair(1U, 200), {8U, 100}, {300U, 20}}) {
    CAPTURE(benchmarks);
    CHECK(alarms({.benchmarks = benchmarks}, suites, policy) <= suites / 10);
    CHECK(alarms({.benchmarks = benchmarks, .slow_mode = 0.3}, suites, policy) <= suites / 10);
    CHECK(alarms({.benchmarks = benchmarks, .offset_cost = 0.1}, suites, policy) <= suites / 10);
  }
}

TEST_CASE("the confidence holds for a mean and for a tail", "[slow]") {
  for (const char* threshold : {"mean:0%", "p95:0%"})
    CHECK(alarms({.budget_seconds_each = 200}, 50, gate_on(threshold, 0.8)) <= 5);
}

TEST_CASE("an interval holds the true ratio, wherever the scheduler stops", "[slow]") {
  int wrong = 0;
  for (int seed = 0; seed < 300; ++seed) {
    const Row row = first_row({.seed = seed, .ratio = always(1.03), .offset_cost = seed % 2 * 0.1},
                              gate_on("2%", 0.9));
    // A lucky layout can hide the change, and the row is then left as built.
    if (seed % 2 == 1 && row.evidence != Evidence::placements) continue;
    const Interval interval = row.interval.value_or(Interval{});
    wrong += interval.low <= 1.03 && 1.03 <= interval.high ? 0 : 1;
  }
  CHECK(wrong <= 30);
}

TEST_CASE("the bound that a pass states holds for the worst of many rows", "[slow]") {
  int wrong = 0;
  for (int seed = 0; seed < 100; ++seed) {
    const Simulated machine{.seed = seed, .benchmarks = 30, .ratio = always(1.03), .noise = 0.005};
    double bound = 0;
    for (const Row& row : simulate(machine, gate_on("5%", 0.9)).rows)
      bound = std::max(bound, row.interval.value_or(Interval{}).high);
    wrong += bound < 1.03 ? 1 : 0;
  }
  CHECK(wrong <= 5);
}

TEST_CASE("one slowdown among 300 is found and nothing else", "[slow]") {
  for (int seed = 0; seed < 5; ++seed) {
    const Comparison comparison =
        simulate({.seed = seed, .benchmarks = 300, .ratio = always(1.05)}, gate_on("2%"));
    CHECK(comparison.gate.failed.size() == 1);
    CHECK(comparison.rows.front().id == "0");
    CHECK(comparison.rows.front().ratio.value_or(0) == near(1.05, 0.015));
  }
}

TEST_CASE("no row passes while more than twice its threshold is open") {
  int undecided = 0;
  for (int seed = 0; seed < 60; ++seed) {
    const Row row = first_row({.seed = seed, .noise = 0.01 * (1 + seed % 10)}, gate_on("5%"));
    const Interval interval = row.interval.value_or(Interval{});
    undecided += row.undecided ? 1 : 0;
    if (!row.undecided && !row.gate_failed) CHECK(interval.high <= 1.1);
    if (row.verdict == Verdict::unchanged) CHECK((interval.low >= 0.95 && interval.high <= 1.05));
  }
  CHECK((undecided > 5 && undecided < 55));
}

TEST_CASE("a clear row stops early, and an undecided one at the budget") {
  CHECK(first_row({.noise = 0.0001}, gate_on("5%")).rounds == 4);
  CHECK(first_row({.ratio = always(2), .noise = 0.0001}, gate_on("5%")).rounds == 8);
  const Row open = first_row({.noise = 0.5, .budget_seconds_each = 100}, gate_on("5%"));
  CHECK(open.undecided);
  CHECK(open.rounds == 100);
}

TEST_CASE("equal counts do not excuse a time over the threshold") {
  const Simulated slower{.ratio = always(1.07), .has_equal_counts = true};
  CHECK(alarms(slower, 40, gate_on("5%")) >= 39);
  CHECK(alarms({.has_equal_counts = true}, 40, gate_on("5%")) == 0);
}

TEST_CASE("showing another metric changes no verdict") {
  Policy more = gate_on("2%");
  more.metrics.push_back(gate_on("p95:2%").metrics[0]);
  for (int seed = 0; seed < 10; ++seed) {
    const Simulated machine{.seed = seed, .ratio = always(1.02), .noise = 0.01};
    const Row alone = first_row(machine, gate_on("2%"));
    const std::vector<Row> rows = simulate(machine, more).rows;
    REQUIRE(rows.size() == 2);
    const Row& beside = *std::ranges::find(rows, alone.metric, &Row::metric);
    CHECK(std::tie(alone.verdict, alone.ratio, alone.rounds, alone.undecided) ==
          std::tie(beside.verdict, beside.ratio, beside.rounds, beside.undecided));
  }
}

TEST_CASE("the statistic that was asked for is judged") {
  const auto row_for = [](const std::string& threshold, double tail) {
    return first_row({.ratio = [tail](std::size_t round) { return round % 4 == 1 ? tail : 1; },
                      .budget_seconds_each = 400},
                     gate_on(threshold));
  };
  for (const char* threshold : {"mean:5%", "ops:5%", "p95:5%", "max:5%"}) {
    CAPTURE(threshold);
    CHECK(row_for(threshold, 50).gate_failed);
    CHECK_FALSE(row_for(threshold, 1).gate_failed);
  }
  CHECK_FALSE(row_for("min:5%", 50).gate_failed);
}

}  // namespace benched::test
