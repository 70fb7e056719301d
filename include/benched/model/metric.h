#pragma once

#include <array>
#include <optional>
#include <string>

#include "benched/base/text.h"
#include "benched/model/measurement.h"

/// Which number of a measurement to look at, and how to read it.
namespace benched {

enum class Statistic { median, mean, min, max, p95, ops };
constexpr auto names_of(Statistic /*unused*/) {
  return std::array{"median", "mean", "min", "max", "p95", "ops"};
}

/// A statistic of a measure, written `[MEASURE.]STAT` or `MEASURE`.
struct Metric {
  /// As it was written.
  std::string name = "median";
  std::string measure = time_measure;
  Statistic statistic = Statistic::median;
  /// Set where the config says what the measure is, in place of what was stored.
  std::optional<Better> better;
  std::optional<std::string> unit;

  [[nodiscard]] bool same_quantity(const Metric& other) const {
    return measure == other.measure && statistic == other.statistic;
  }
};

/// What the config says of one measure.
struct MeasureTraits {
  std::optional<Better> better;
  std::optional<std::string> unit;
  Statistic aggregate = Statistic::median;
};
using MeasureCatalog = std::map<std::string, MeasureTraits>;

Metric parse_metric(const std::string& text, const MeasureCatalog& catalog = {});

/// The measure's aggregate, whatever its name looks like.
Metric metric_of(const std::string& measure, const MeasureCatalog& catalog);

struct Reading {
  /// NaN when it is not finite, or the source reported neither it nor samples.
  double value = 0;
  std::string unit;
  std::optional<Better> better;
};

/// Nothing when the measurement lacks the measure.
std::optional<Reading> read_metric(const Measurement& measurement, const Metric& metric);

/// Throws where some measures are known, and the metric's is not among them.
void require_measure(const Metric& metric, const Strings& known);

/// Whether a counter of this name would be mistaken for a built-in measure or a statistic.
bool is_reserved_name(const std::string& name);

}  // namespace benched
