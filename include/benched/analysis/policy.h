#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "benched/analysis/estimate.h"
#include "benched/base/error.h"
#include "benched/config/config.h"
#include "benched/model/run.h"

/// Turns the flags, the config and a pair's stored settings into the thresholds of one comparison.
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
  /// Globs for benchmarks whose slowdown is intended.
  Strings accepted;
  /// That no interval in the whole suite is wrong.
  double confidence = default_confidence;
  /// Whether a change must also stand out from the noise. Paired runs always ask that.
  bool significant = false;
  bool fail_inconclusive = false;
  bool allow_mismatch = false;
  bool allow_missing = false;
  bool allow_no_baseline = false;
  bool allow_undecided = false;
  bool thresholds_only = false;
  /// Whether nobody chose the metrics. A benchmark that has no time then shows what it has.
  bool has_default_metrics = false;
  /// Whether a benchmark's instructions are shown too, where they were counted.
  bool shows_counts = false;
  MeasureCatalog catalog;
  /// The named measures that are of files or of the build here, and so concern no benchmark.
  Strings build_measures;

  void note_if_of_build(const Measurement& measurement);
  /// Those of all metrics and thresholds.
  [[nodiscard]] Strings named_measures() const;
  [[nodiscard]] bool is_gate() const;
  /// "median:5% and 2 rules"
  [[nodiscard]] std::string thresholds_text() const;
  /// Those that Callgrind can give.
  [[nodiscard]] Strings named_counts() const;
  /// Whether it asks for nothing else.
  [[nodiscard]] bool is_of_counts_alone() const;
  /// Whether it asks only for counts and sizes, which are the same on any machine.
  [[nodiscard]] bool ignores_machines() const;
  /// Those of the first rule that matches it, or else the general ones.
  [[nodiscard]] const std::vector<Threshold>& rule_for(const Measurement& measurement) const;
  /// Those of them that are of its kind.
  [[nodiscard]] std::vector<Threshold> thresholds_for(const Measurement& measurement) const;
  /// The shown ones, and those that it is gated on.
  [[nodiscard]] std::vector<Metric> metrics_for(const Measurement& measurement) const;
  [[nodiscard]] bool gates(const Measurement& measurement, const Metric& metric) const;
  /// Among how many its part of the allowance for false alarms is divided: its gated metrics, or
  /// one. So showing another metric changes no verdict.
  [[nodiscard]] std::size_t intervals_of(const Measurement& measurement) const;
  /// Its thresholds on that metric, or else the usual 2%, which fails nothing.
  [[nodiscard]] std::vector<Threshold> limits_for(const Measurement& measurement,
                                                  const Metric& metric) const;
  [[nodiscard]] ComparedMetric compared(const Measurement& base, const Measurement& head,
                                        const Metric& metric, const Reading& base_reading) const;
};

enum class GateAction { fail, pass };
constexpr auto names_of(GateAction /*unused*/) { return std::array{"fail", "pass"}; }

/// What the command line says of the gate.
struct GateFlags {
  Strings metrics;
  Strings fail_if;
  Strings accept;
  std::optional<double> confidence;
  bool significant = false;
  bool fail_inconclusive = false;
  bool allow_mismatch = false;
  bool allow_missing = false;
  GateAction if_no_baseline = GateAction::fail;
  std::optional<GateAction> if_undecided;
  /// For bisection, which asks only on which side of a threshold a change lies: verdicts go by the
  /// thresholds alone, and the budget is never exceeded.
  bool thresholds_only = false;
  bool shows_counts = false;
};

/// The flags on top of `stored` (a pair's own settings, or null) or else of the config's gate.
GateSettings gate_settings(const Config& config, const GateFlags& flags,
                           const GateSettings* stored);

Policy make_policy(const Config& config, const GateFlags& flags, const GateSettings* stored);

/// From `0.99`, `99` or `99%`.
double parse_confidence(const std::string& text);

/// The error for a gate on a measure that may be better either way.
Error unknown_direction(const Metric& metric);

}  // namespace benched
