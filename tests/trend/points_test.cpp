#include "benched/trend/points.h"

#include "support/catch.h"

namespace benched::test {

TEST_CASE("packed points keep every digit, and in a long series seven, and whole numbers") {
  for (const std::uint32_t count : {700U, 3000U}) {
    Points points;
    const auto time = [](std::uint32_t run) { return 1e-7 * (1 + run / 7.0); };
    const auto instructions = [](std::uint32_t run) { return 1e12 + run; };
    for (std::uint32_t run = 0; run < count; ++run)
      points.push_back({run, 5, {time(run), time(run), 1, instructions(run), NAN}});
    double worst = 0;
    std::uint32_t intact = 0;
    for (const Point& point : Points(points.all()).all()) {
      worst = std::max(worst, std::abs(point.value(Statistic::mean) / time(point.run) - 1));
      const bool is_intact =
          point.samples == 5 && point.value(Statistic::max) == instructions(point.run) &&
          point.value(Statistic::min) == 1 && std::isnan(point.value(Statistic::p95));
      intact += is_intact ? 1 : 0;
    }
    CHECK(intact == count);
    CHECK(worst <= (count <= most_exact_points ? 0 : 1e-7));
  }
}

TEST_CASE("renumbered points keep their readings, whether reversed, shuffled or dropped") {
  constexpr std::uint32_t count = 1300;
  Points points;
  std::vector<std::uint32_t> places;
  for (std::uint32_t run = 0; run < count; ++run) {
    points.push_back({run, 1, {1.0 * run}});
    places.push_back(count - 1 - run);
  }
  points.renumber(places);
  for (const std::uint32_t index : {0U, 19U, 20U, count - 1}) {
    CHECK(points[index].run == index);
    CHECK(points[index].value(Statistic::median) == count - 1 - index);
    CHECK(points.value(index, Statistic::median) == count - 1 - index);
  }
  const Points copy = points;
  places.assign(count, no_place);
  places[0] = 1;
  places[700] = 0;
  points.renumber(places);
  REQUIRE(points.runs() == std::vector<std::uint32_t>{0, 1});
  CHECK(points.value(0, Statistic::median) == 599);
  CHECK(points.value(1, Statistic::median) == 1299);
  CHECK(copy.runs().at(700) == 700);
}

}  // namespace benched::test
