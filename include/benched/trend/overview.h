#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "benched/trend/changes.h"

/// Where each series of a report stands now, and what happened to it lately.
namespace benched {

/// How many values of a series count as recent.
inline constexpr std::size_t recent_values = 20;

/// A series' latest value, or the first at a new level.
struct OverviewRow {
  std::size_t benchmark = 0;
  std::size_t context = 0;
  std::size_t run = 0;
  std::string unit;
  double value = 0;
  /// The value or the level before it.
  std::optional<double> before;
  TrendVerdict verdict = TrendVerdict::added;
  /// The recent values, each from 0 to 1.
  std::vector<double> shape;
  std::optional<Better> better;
  bool is_provisional = false;
  /// Whether its benchmark has too few commits for a change to show.
  bool is_too_short = false;

  /// Relative to `before`. Nothing where that is zero.
  [[nodiscard]] std::optional<double> change() const;
};

struct Overview {
  Metric metric;
  /// In the order of the benchmarks.
  std::vector<OverviewRow> rows;
  /// What `changes` finds, but for new environments. Largest first.
  std::vector<Change> findings;
  /// Those of them that lie among the recent values, and still stand.
  std::vector<OverviewRow> changes;
  /// How many series are long enough to show a change.
  std::size_t searched_series = 0;
};

Overview overview_of(const Report& report, const Metric& metric);

/// What a static format shows: the metrics that were asked for. Where none was, it is the opening
/// metric, and for each benchmark that lacks it, the measures that it has.
std::vector<Overview> shown_overviews(const Report& report);

/// "median time"
std::string metric_title(const Metric& metric);

}  // namespace benched
