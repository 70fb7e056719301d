#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <memory>
#include <span>
#include <variant>
#include <vector>

#include "benched/model/metric.h"

/// The readings of a series, packed so that years of them fit in memory.
namespace benched {

/// The statistics that a point holds. `ops` follows from the mean.
inline constexpr std::array stored_statistics{Statistic::median, Statistic::mean, Statistic::min,
                                              Statistic::max, Statistic::p95};

/// One run's reading. What is not known is NaN.
struct Point {
  std::uint32_t run = 0;
  std::uint32_t samples = 0;
  std::array<double, stored_statistics.size()> statistics{};
  /// The samples' standard deviation: that of their logarithms where all are positive.
  double scatter = NAN;
  /// The spread that a source without samples gave.
  double low = NAN;
  double high = NAN;

  [[nodiscard]] double value(Statistic statistic) const;
};

/// Up to this many points, a series keeps every digit. A longer one keeps seven, and all of a whole
/// number.
inline constexpr std::size_t most_exact_points = 1024;

inline constexpr std::uint32_t no_place = UINT32_MAX;

class Points {
 public:
  Points() = default;
  explicit Points(std::span<const Point> points);

  /// Only before `renumber`.
  void push_back(const Point& point);
  /// Gives each point the run `places[run]`, and sorts them by it. Drops those that have no place.
  void renumber(std::span<const std::uint32_t> places);
  /// Keeps one list of runs for both, if theirs are the same, as most are.
  void share_runs(const Points& other);

  [[nodiscard]] std::size_t size() const { return runs_->size(); }
  [[nodiscard]] bool empty() const { return runs_->empty(); }
  [[nodiscard]] const std::vector<std::uint32_t>& runs() const { return *runs_; }
  [[nodiscard]] double value(std::size_t index, Statistic statistic) const;
  [[nodiscard]] Point operator[](std::size_t index) const;
  [[nodiscard]] std::vector<Point> between(std::size_t first, std::size_t end) const;
  [[nodiscard]] std::vector<Point> all() const { return between(0, size()); }

 private:
  struct SameAsMedian {};
  /// One number stands for all that are equal.
  using Column = std::variant<SameAsMedian, double, std::vector<float>, std::vector<double>>;
  /// The statistics, and then the four other numbers of a point.
  using Block = std::array<Column, stored_statistics.size() + 4>;

  static Block pack(std::span<const Point> points, bool is_exact);
  static double read(const Block& block, std::size_t field, std::size_t index);
  [[nodiscard]] std::size_t stored_at(std::size_t index) const {
    return is_reversed_ ? size() - 1 - index : index;
  }

  std::vector<std::uint32_t>& own_runs();

  std::shared_ptr<std::vector<std::uint32_t>> runs_ =
      std::make_shared<std::vector<std::uint32_t>>();
  /// Whether the readings are stored last first, as a history is read. Repacking them is slow.
  bool is_reversed_ = false;
  std::vector<Block> blocks_;
  /// Those after the last block.
  std::vector<Point> rest_;
};

}  // namespace benched
