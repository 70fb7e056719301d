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

}  // namespace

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
