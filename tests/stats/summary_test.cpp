#include "benched/stats/summary.h"

#include <cmath>

#include "support/checks.h"

namespace benched::test {

TEST_CASE("summaries give the textbook values") {
  const std::vector<double> values{100, 130, 110, 500, 120};
  CHECK(stats::median(values) == 120);
  CHECK(stats::median({1, 4}) == 2.5);
  CHECK(stats::mean(values) == 192);
  CHECK(stats::standard_deviation(values) == near(172.53985046939164));
  CHECK(stats::quantile(values, 0.95) == near(426));
  CHECK(stats::geometric_mean(std::vector<double>{2, 0.5, 8}) == near(2));
  CHECK(std::isnan(stats::median({})));
}

}  // namespace benched::test
