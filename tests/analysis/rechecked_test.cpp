#include "benched/analysis/rechecked.h"

#include "support/checks.h"

namespace benched::test {
namespace {

Measure sampled(const std::string& name, std::vector<double> samples) {
  Measure measure = blank_measure(name);
  measure.samples = std::move(samples);
  summarize(measure);
  return measure;
}

/// With a rate that follows `time`.
Measurement timed(double time, double cpu_time) {
  return {.measures = {{time_measure, sampled(time_measure, {time})},
                       {cpu_time_measure, sampled(cpu_time_measure, {cpu_time})},
                       {"items_per_second", sampled("items_per_second", {1 / time})}}};
}

/// Twenty samples that scatter evenly around `middle`.
Measure scattered(PairSchedule schedule, double middle, double scatter) {
  Measure measure = blank_measure(time_measure);
  Pairing& pairing = measure.pairing.emplace(Pairing{schedule});
  for (int pair = 0; pair < 20; ++pair) {
    measure.samples.push_back(middle * std::exp(scatter * (pair * 7 % 20 - 9.5) / 9.5));
    pairing.indexes.push_back(pair);
    pairing.stages.push_back(PairStage::minimum);
  }
  summarize(measure);
  return measure;
}

Estimate with_lone_pairs(double ratio, double scatter, double shared_ratio = 1) {
  const auto times = [](double alone, double lone_scatter, double shared, double shared_scatter) {
    return std::map<std::string, Measure>{
        {time_measure, scattered(PairSchedule::alone, alone, lone_scatter)},
        {shared_cpu_time_measure, scattered(PairSchedule::shared_core, shared, shared_scatter)}};
  };
  const Measurement base = timed(1, 1);
  Measurement head = timed(1.5, 1.5);
  head.rechecks = {{"base", times(1, 0, 1, 0), times(ratio, scatter, shared_ratio, 0.01), 2}};
  const ComparedMetric time{&base, &head, {}, {1, "s", Better::lower}, {}};
  return estimate_from_recheck(time, "base", 0.99).value_or(Estimate{});
}

}  // namespace

TEST_CASE("noisy lone pairs overrule the shared core of a recheck only if they look slower") {
  CHECK(with_lone_pairs(1.01, 0.5).evidence == Evidence::shared_core);
  CHECK(with_lone_pairs(1.01, 0.5).high < 0.02);
  CHECK(with_lone_pairs(1.12, 0.5).evidence == Evidence::alone);
}

TEST_CASE("lone pairs excuse a slowdown on the shared core only if they are sure") {
  CHECK(with_lone_pairs(1, 0.5, 1.15).change == near(0.15, 0.01));
  CHECK(with_lone_pairs(1, 0.01, 1.15).high < 0.02);
}

TEST_CASE("one wild pair leaves no recheck undecided, from nine pairs on") {
  const auto highest = [](std::size_t count) {
    std::vector<double> head(count, 1.01);
    head.back() = 3;
    const Recheck recheck{.base = {{time_measure, sampled(time_measure, std::vector(count, 1.0))}},
                          .head = {{time_measure, sampled(time_measure, head)}}};
    return std::exp(
        move_in_pairs(recheck, time_measure, 0.99).value_or(RecheckedMove{}).shift.high);
  };
  CHECK(highest(8) == near(3, 1e-9));
  CHECK(highest(9) == near(1.01, 1e-9));
}

TEST_CASE("a rate is judged by the pairs of its own clock, though the other moved nearly as far") {
  const Measurement base = timed(1, 1);
  Measurement head = timed(1.5, 1.501);
  const auto times = [](double time, double cpu_time) {
    return std::map<std::string, Measure>{
        {time_measure, sampled(time_measure, {time, time, time})},
        {cpu_time_measure, sampled(cpu_time_measure, {cpu_time, cpu_time, cpu_time})}};
  };
  head.rechecks = {{.against = "base", .base = times(1, 1), .head = times(1.25, 2)}};
  const ComparedMetric rate{
      &base, &head, metric_of("items_per_second", {}), {1, "1/s", Better::higher}, {}};
  CHECK(estimate_from_recheck(rate, "base", 0.99).value_or(Estimate{}).change == near(-0.2, 1e-9));
}

}  // namespace benched::test
