#pragma once

#include <string>
#include <vector>

#include "benched/analysis/threshold.h"
#include "benched/config/config.h"

namespace benched {

struct GateRule {
  std::string glob;
  std::vector<Threshold> thresholds;
};

/// What a comparison shows, and what makes it fail.
struct Policy {
  /// Shown for every benchmark that has them.
  std::vector<Metric> metrics{Metric{}};
  std::vector<Threshold> thresholds;
  /// The first that matches a benchmark takes the place of `thresholds`.
  std::vector<GateRule> rules;
  bool allow_mismatch = false;
  bool allow_missing = false;

  [[nodiscard]] bool is_gate() const;
  [[nodiscard]] const std::vector<Threshold>& thresholds_for(const Measurement& measurement) const;
  /// The shown ones, and those that it is gated on.
  [[nodiscard]] std::vector<Metric> metrics_for(const Measurement& measurement) const;
};

/// From --metric and --fail-if. Without the latter, the config's gate applies.
Policy make_policy(const Config& config, const Strings& metrics, const Strings& fail_if);

}  // namespace benched
