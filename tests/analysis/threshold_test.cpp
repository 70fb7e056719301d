#include "benched/analysis/threshold.h"

#include "support/checks.h"

namespace benched::test {
namespace {

bool exceeds(const std::string& threshold, double base, double head,
             const std::string& unit = "s") {
  return parse_threshold(threshold, {}, {}).is_exceeded({base, unit}, head - base);
}

}  // namespace

TEST_CASE("a change exactly at the threshold passes at every scale") {
  for (int percent = 1; percent <= 100; ++percent) {
    for (const double base : {1e-9, 3e-7, 0.1, 7.0, 1e10}) {
      const std::string threshold = fmt::format("{}%", percent);
      const double head = base * (100 + percent) / 100;
      REQUIRE_FALSE(exceeds(threshold, base, head));
      REQUIRE(exceeds(threshold, base, head * 1.000001));
    }
  }
  CHECK_FALSE(exceeds("0.2", 0.1, 0.1 + 0.2));
  CHECK(exceeds("0", 1e10, 1e10 + 1, "B"));
}

TEST_CASE("thresholds take units that fit the measure") {
  CHECK(exceeds("median:5ms", 0.1, 0.1051));
  CHECK_FALSE(exceeds("median:5ms", 0.1, 0.105));
  CHECK(exceeds("peak_memory:1MiB", 0, 1048577, "B"));
  CHECK_FALSE(exceeds("peak_memory:1MiB", 0, 1048576, "B"));
  CHECK(exceeds("rate:5MB/s", 10, 16, "MB/s"));
  CHECK_THROWS_WITH(exceeds("peak_memory:5ms", 1, 2, "B"), has("does not fit peak_memory"));
  for (const char* text : {"", "median", "median:", "median:-5%", "1,5%", "nan%", "median:inf"}) {
    CHECK_THROWS_WITH(parse_threshold(text, {}, {}), has("is not a threshold"));
  }
}

TEST_CASE("metrics name a measure and a statistic") {
  const MeasureCatalog catalog{{"lag", {.aggregate = Statistic::p95}}};
  const auto parts = [&](const char* text) {
    const Metric metric = parse_threshold(text, {}, catalog).metric;
    return metric.measure + " " + name_of(metric.statistic);
  };
  CHECK(parts("10%") == "time median");
  CHECK(parts("ops:1%") == "time ops");
  CHECK(parts("cpu_time:1%") == "cpu_time median");
  CHECK(parts("cpu_time.min:1%") == "cpu_time min");
  CHECK(parts("l1.a:b:1%") == "l1.a:b median");
  CHECK(parts("lag:1%") == "lag p95");
}

}  // namespace benched::test
