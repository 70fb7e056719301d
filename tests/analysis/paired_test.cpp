#include "benched/analysis/paired.h"

#include "benched/pairing/pair_runner.h"
#include "support/checks.h"

namespace benched::test {
namespace {

/// Changes in percent, against a threshold of 2%.
Evidence decider(std::array<double, 3> alone, std::array<double, 3> shared) {
  const auto estimate = [](Evidence evidence, const std::array<double, 3>& range) {
    return Estimate{evidence, range[1], range[0], range[2], (range[2] - range[0]) / 10, 20};
  };
  const ComparedMetric question{
      nullptr, nullptr, {}, {100, "s", Better::lower}, {parse_threshold("2%", {}, {})}};
  return deciding_estimate(estimate(Evidence::alone, alone),
                           estimate(Evidence::shared_core, shared), question)
      .evidence;
}

}  // namespace

TEST_CASE("lone samples shrink with the budget and grow with the program's start") {
  CHECK(choose_min_times({}, 0.002, 2).alone == "0.003");
  CHECK(choose_min_times({}, 0.002, 0.5).alone == "0.001");
  CHECK(choose_min_times({}, 0.002, 0.5).shared_core == "0.010");
  CHECK(choose_min_times({}, 0.2, 0.5).alone == "0.050");
  CHECK(choose_min_times("0.02", 0.2, 0.5).alone == "0.02");
}

TEST_CASE("either schedule can fail the gate") {
  CHECK(decider({-5, 2, 9}, {2, 3, 4}) == Evidence::shared_core);
  CHECK(decider({0.5, 4, 8}, {-1, 0, 1}) == Evidence::alone);
}

TEST_CASE("where the schedules part the lone one is the truth") {
  CHECK(decider({200, 249, 300}, {8, 9, 10}) == Evidence::alone);
  CHECK(decider({-60, -50, -40}, {90, 100, 110}) == Evidence::alone);
}

TEST_CASE(
    "a shared core says unchanged only when sequential pairs leave no room for a hidden change") {
  CHECK(decider({-8, 1, 8}, {-1, 0, 1}) == Evidence::shared_core);
  CHECK(decider({-40, 10, 60}, {-1, 0, 1}) == Evidence::alone);
}

}  // namespace benched::test
