// Against SciPy 1.10.1. Each check names the call that gave its value.
#include "benched/stats/noise.h"
#include "benched/stats/shift.h"
#include "benched/stats/summary.h"
#include "support/checks.h"

namespace benched::test {

TEST_CASE("the paired shift agrees with SciPy") {
  const std::vector<double> differences{0.031, 0.012, 0.044, 0.027, -0.008, 0.035, 0.41,  0.019,
                                        0.029, 0.052, 0.024, -0.15, 0.033,  0.041, 0.016, 0.028,
                                        0.037, 0.022, 0.046, 0.03,  0.011,  0.039, 0.026, 0.034};
  // stats.median_abs_deviation
  CHECK(stats::median_absolute_deviation(differences) == near(0.0085));
  // stats.trim_mean, less 5 at each end; stats.t.isf(0.005 / 42, 13) and mstats.winsorize
  const stats::Shift shift = stats::paired_shift(differences, {0.005, 0.0001});
  CHECK(shift.estimate == near(0.029571428571428575, 1e-8));
  CHECK(shift.high - shift.estimate == near(0.014053908571545811, 1e-7));
  // The same, less 4 at each end, with stats.t.isf(0.0001 * 2 / 42, 15)
  CHECK(shift.low == near(0.0294375 - 0.01884360911819773, 1e-7));
  // Of the first 8, less 1 at each end, with stats.t.isf(0.005 / 6, 5)
  const stats::Shift first = stats::paired_shift(std::span(differences).first(8), {0.005, 0.0001});
  CHECK(first.low == near(0.028 - 0.03823568775570421, 1e-7));
  CHECK(first.high == near(0.028 + 0.03823568775570421, 1e-7));
}

TEST_CASE("two accidents at one offset are no change") {
  std::vector<double> differences(12);
  for (std::size_t i = 0; i < differences.size(); ++i) differences[i] = 0.001 * std::sin(i);
  differences[0] = differences[4] = 0.5;
  const stats::Shift shift = stats::paired_shift(differences, {0.005, 0.005},
                                                 stats::Extremes::trimmed, stats::Places::distinct);
  CHECK(shift.low < 0);
}

TEST_CASE("the noise of unpaired runs agrees with SciPy") {
  const std::vector<double> base{10.1, 9.8, 10.4, 10.0, 9.9};
  const std::vector<double> head{10.9, 11.8, 10.2, 11.1, 12.0, 10.6};
  // stats.ttest_ind(equal_var=False): at its one-sided p, the margin is the difference itself
  const stats::Noise within =
      stats::noise_within_runs({stats::standard_deviation(base), base.size()},
                               {stats::standard_deviation(head), head.size()})
          .value_or(stats::Noise{});
  CHECK(1.06 / within.standard_error == near(3.521614119181012));
  CHECK(within.margin(0.005802914182074324) == near(1.06, 1e-7));
  // stats.t.isf(0.005, 5) * sqrt(2) * stats.tstd
  CHECK(stats::noise_between_runs(head).value_or(stats::Noise{}).margin(0.005) ==
        near(3.950677151863741, 1e-7));
}

TEST_CASE("a lasting step or a jump far beyond the usual is not noise, and an outlier is") {
  const auto error = [](const std::vector<double>& series) {
    return stats::noise_between_runs(series).value_or(stats::Noise{}).standard_error;
  };
  CHECK(error({1, 2, 3, 51, 52, 53}) == near(std::sqrt(2.0)));
  CHECK(error({1, 2, 3, 51, 2, 3}) < 2);
  CHECK(error({1, 2, 3, 13, 2, 3}) > 6);
}

TEST_CASE("the fewest rounds are just enough to exclude no change") {
  for (const double level : {0.05, 0.005, 1e-5}) {
    std::vector<double> differences(stats::fewest_differences(level));
    for (std::size_t i = 0; i < differences.size(); ++i) differences[i] = 1 + 0.01 * std::sin(i);
    CHECK(stats::paired_shift(differences, {0.05, level}).low > 0.9);
    differences.pop_back();
    CHECK(stats::paired_shift(differences, {0.05, level}).low <= 0);
  }
}

}  // namespace benched::test
