#pragma once

#include <string>

#include "benched/model/metric.h"

/// A limit on a change, such as `median:5%`: its syntax and its arithmetic.
namespace benched {

/// `[METRIC:]NUMBER`, then `%`, a unit, or nothing for the stored unit.
struct Threshold {
  std::string text;
  Metric metric;
  double amount = 0;
  /// "%", a stored unit, or empty.
  std::string unit;

  [[nodiscard]] bool is_relative() const { return unit == "%"; }
  /// The largest change of `base` that passes, in its unit. Throws when the units do not fit.
  [[nodiscard]] double allowance(const Reading& base) const;
  /// Whether `change` (in the reading's unit) is beyond it by more than rounding.
  [[nodiscard]] bool is_exceeded(const Reading& base, double change) const;
};

/// The threshold between a change and none, where the user gave no threshold.
inline Threshold usual_threshold(const Metric& metric = {}) { return {"2%", metric, 2, "%"}; }

/// Without a metric of its own, it applies to `usual`.
Threshold parse_threshold(const std::string& text, const Metric& usual,
                          const MeasureCatalog& catalog);

}  // namespace benched
