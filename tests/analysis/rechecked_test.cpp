#include "benched/analysis/rechecked.h"

#include <numeric>

#include "support/checks.h"

namespace benched::test {
namespace {

/// One sample from each round.
Measure sampled(const std::string& name, std::vector<double> samples) {
  Measure measure = blank_measure(name);
  measure.samples = std::move(samples);
  std::vector<std::int64_t>& indexes = measure.pairing.emplace().indexes;
  indexes.resize(measure.samples.size());
  std::iota(indexes.begin(), indexes.end(), 0);
  summarize(measure);
  return measure;
}

/// Of a run that found the time half as long again. In the rounds, base took 1 s.
Estimate rechecked(const std::vector<double>& rounds) {
  const Measurement base{.measures = {{time_measure, sampled(time_measure, {1})}}};
  Measurement head{.measures = {{time_measure, sampled(time_measure, {1.5})}}};
  head.rechecks = {{"base",
                    {{time_measure, sampled(time_measure, std::vector(rounds.size(), 1.0))}},
                    {{time_measure, sampled(time_measure, rounds)}},
                    1}};
  const ComparedMetric time{&base, &head, {}, {1, "s", Better::lower}, {}};
  return estimate_from_recheck(time, "base", {}).value_or(Estimate{});
}

}  // namespace

TEST_CASE("the rounds of a recheck overrule the run's own samples") {
  const Estimate estimate = rechecked({1.01, 1.012, 1.008, 1.01, 1.011, 1.009, 1.01, 1.01});
  CHECK(estimate.evidence == Evidence::rounds);
  CHECK(estimate.low > 0.005);
  CHECK(estimate.high < 0.015);
}

TEST_CASE("one more set of rounds makes up for a wild one") {
  std::vector<double> rounds(4, 1.01);
  rounds.back() = 3;
  CHECK(rechecked(rounds).high > 0.5);
  rounds.insert(rounds.end(), 4, 1.01);
  CHECK(rechecked(rounds).high == near(0.01, 1e-6));
}

}  // namespace benched::test
