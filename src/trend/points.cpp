#include "benched/trend/points.h"

#include <algorithm>

namespace benched {
namespace {

constexpr std::size_t points_in_block = 256;

enum PointField : std::size_t {
  samples_field = stored_statistics.size(),
  scatter_field,
  low_field,
  high_field
};

double field_of(const Point& point, std::size_t field) {
  if (field < samples_field) return point.statistics.at(field);
  if (field == samples_field) return point.samples;
  if (field == scatter_field) return point.scatter;
  return field == low_field ? point.low : point.high;
}

bool are_same(double one, double other) {
  return one == other || (std::isnan(one) && std::isnan(other));
}

bool fits_float(double value) {
  const auto narrow = static_cast<float>(value);
  return are_same(narrow, value) || (std::isnormal(narrow) && value != std::trunc(value));
}

}  // namespace

double Point::value(Statistic statistic) const {
  if (statistic != Statistic::ops) return statistics.at(static_cast<std::size_t>(statistic));
  return 1 / value(Statistic::mean);
}

Points::Points(std::span<const Point> points) {
  runs_->reserve(points.size());
  for (const Point& point : points) runs_->push_back(point.run);
  for (; points.size() >= points_in_block; points = points.subspan(points_in_block))
    blocks_.push_back(pack(points.first(points_in_block), size() <= most_exact_points));
  rest_.assign(points.begin(), points.end());
}

void Points::push_back(const Point& point) {
  own_runs().push_back(point.run);
  rest_.push_back(point);
  if (size() == most_exact_points + 1) *this = Points(all());
  if (rest_.size() < points_in_block) return;
  blocks_.push_back(pack(rest_, size() <= most_exact_points));
  rest_.clear();
}

void Points::renumber(std::span<const std::uint32_t> places) {
  std::vector<std::uint32_t>& runs = own_runs();
  for (std::uint32_t& run : runs) run = places[run];
  if (std::ranges::is_sorted(runs, std::greater())) {
    std::ranges::reverse(runs);
    is_reversed_ = !is_reversed_;
  }
  rest_.shrink_to_fit();
  if (std::ranges::is_sorted(runs) && (empty() || runs.back() != no_place)) return;
  std::vector<Point> points = all();
  std::erase_if(points, [](const Point& point) { return point.run == no_place; });
  std::ranges::sort(points, {}, &Point::run);
  *this = Points(points);
}

void Points::share_runs(const Points& other) {
  if (runs() == other.runs()) runs_ = other.runs_;
}

std::vector<std::uint32_t>& Points::own_runs() {
  if (runs_.use_count() > 1) runs_ = std::make_shared<std::vector<std::uint32_t>>(*runs_);
  return *runs_;
}

Points::Block Points::pack(std::span<const Point> points, bool is_exact) {
  Block block;
  std::vector<double> medians;
  std::vector<double> values(points.size());
  for (std::size_t field = 0; field < block.size(); ++field) {
    std::ranges::transform(points, values.begin(),
                           [&](const Point& one) { return field_of(one, field); });
    if (values == medians) continue;
    if (field == 0) medians = values;
    if (std::ranges::all_of(values,
                            [&](double value) { return are_same(value, values.front()); })) {
      block.at(field) = values.front();
    } else if (!is_exact && std::ranges::all_of(values, fits_float)) {
      block.at(field) = std::vector<float>(values.begin(), values.end());
    } else {
      block.at(field) = values;
    }
  }
  return block;
}

double Points::read(const Block& block, std::size_t field, std::size_t index) {
  const Column& column =
      block.at(std::holds_alternative<SameAsMedian>(block.at(field)) ? 0 : field);
  if (const auto* exact = std::get_if<std::vector<double>>(&column)) return (*exact)[index];
  if (const auto* narrow = std::get_if<std::vector<float>>(&column)) return (*narrow)[index];
  return std::get<double>(column);
}

double Points::value(std::size_t index, Statistic statistic) const {
  if (statistic == Statistic::ops) return 1 / value(index, Statistic::mean);
  const std::size_t block = stored_at(index) / points_in_block;
  const std::size_t within = stored_at(index) % points_in_block;
  return block < blocks_.size() ? read(blocks_[block], static_cast<std::size_t>(statistic), within)
                                : rest_[within].value(statistic);
}

[[gnu::flatten]] Point Points::operator[](std::size_t index) const {
  const std::size_t within = stored_at(index) % points_in_block;
  if (stored_at(index) / points_in_block == blocks_.size()) {
    Point point = rest_[within];
    point.run = runs()[index];
    return point;
  }
  const Block& block = blocks_[stored_at(index) / points_in_block];
  Point point{.run = runs()[index],
              .samples = static_cast<std::uint32_t>(read(block, samples_field, within)),
              .scatter = read(block, scatter_field, within),
              .low = read(block, low_field, within),
              .high = read(block, high_field, within)};
  for (std::size_t i = 0; i < samples_field; ++i) point.statistics.at(i) = read(block, i, within);
  return point;
}

std::vector<Point> Points::between(std::size_t first, std::size_t end) const {
  std::vector<Point> points;
  points.reserve(end - first);
  for (std::size_t i = first; i < end; ++i) points.push_back((*this)[i]);
  return points;
}

}  // namespace benched
