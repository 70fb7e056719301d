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
  /// The chance that the whole suite raises no false alarm.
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
  /// The measures that belong to files or to the build in this comparison, and so to no benchmark.
  Strings build_measures;

  void note_if_of_build(const Measurement& measurement);
  /// The measures of all metrics and thresholds.
  [[nodiscard]] Strings named_measures() const;
  [[nodiscard]] bool is_gate() const;
  /// "median:5% and 2 rules"
  [[nodiscard]] std::string thresholds_text() const;
  /// The named measures that Callgrind can give.
  [[nodiscard]] Strings named_counts() const;
  /// Whether all named measures are counts.
  [[nodiscard]] bool names_only_counts() const;
  /// Whether it asks only for counts and sizes, which are the same on any machine.
  [[nodiscard]] bool ignores_machines() const;
  /// The thresholds of the first rule that matches the benchmark, or else the general ones.
  [[nodiscard]] const std::vector<Threshold>& rule_for(const Measurement& measurement) const;
  /// The thresholds of `rule_for` that apply to it: those on sizes and build time to the build, and
  /// the others to benchmarks.
  [[nodiscard]] std::vector<Threshold> thresholds_for(const Measurement& measurement) const;
  /// The metrics that are shown for the benchmark, and those that it is gated on.
  [[nodiscard]] std::vector<Metric> metrics_for(const Measurement& measurement) const;
  [[nodiscard]] bool gates(const Measurement& measurement, const Metric& metric) const;
  /// How many intervals share the benchmark's risk of a false alarm: one for each gated metric, and
  /// at least one. Metrics that are only shown do not count, so showing one changes no verdict.
  [[nodiscard]] std::size_t intervals_of(const Measurement& measurement) const;
  /// The benchmark's thresholds on that metric. Without any, the usual 2%, which fails nothing.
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
  /// Whether verdicts go by the given thresholds alone, without the usual 2%. Bisection needs that,
  /// since it asks only on which side of a threshold a change lies.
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
