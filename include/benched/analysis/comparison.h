#pragma once

#include <optional>
#include <string>
#include <vector>

#include "benched/analysis/causes.h"
#include "benched/analysis/earlier_readings.h"
#include "benched/analysis/gate.h"
#include "benched/analysis/policy.h"
#include "benched/analysis/verdict.h"
#include "benched/base/units.h"
#include "benched/model/run.h"

/// Compares two runs, or the variants within one, benchmark by benchmark, and decides the gate.
namespace benched {

struct Interval {
  double low = 0;
  double high = 0;
};

/// One metric of one benchmark.
struct Row {
  std::string id;
  std::string metric;
  std::string unit;
  std::optional<double> base;
  std::optional<double> head;
  /// head / base
  std::optional<double> ratio;
  std::optional<Interval> interval;
  /// The relative change, positive in the bad direction. It orders the rows.
  std::optional<double> worsening;
  Verdict verdict = Verdict::inconclusive;
  /// Whether the benchmark has a threshold on any metric.
  bool has_threshold = false;
  /// `gated`: both sides have the benchmark, and a threshold applies to this metric. `judged`:
  /// there was enough data to apply that threshold.
  bool gated = false;
  bool judged = false;
  bool gate_failed = false;
  /// `is_open`: the change may lie on either side of its threshold. `undecided`: it is so uncertain
  /// that the gate cannot pass.
  bool is_open = false;
  bool undecided = false;
  /// For an undecided row, the benchmark's thresholds on other metrics.
  Strings other_thresholds;
  /// Whether the row would have stopped the gate, but its slowdown was declared intended.
  bool accepted = false;
  std::string note;
  /// Where the interval comes from. Nothing when there is too little data for one.
  std::optional<Evidence> evidence;
  std::size_t rounds = 0;
  bool within_noise = false;
  /// For an inconclusive row, the smallest relative change that would have stood out.
  std::optional<double> detectable;
  /// The largest relative worsening that its interval allows.
  double bound = stats::infinity;
  /// Between variants: the baseline's id, and what the two have in common.
  std::string base_id;
  std::string section;
  /// If the figures are over placements, the ratio of the executables as built.
  std::optional<double> ratio_as_built;
  /// Whether this is a change of time that was not checked over placements, so that code layout
  /// alone might explain it.
  bool is_unplaced = false;
  /// Whether Callgrind gave its values.
  bool is_counted = false;
  /// For a time, head's instructions over base's, where both are exact.
  std::optional<double> instruction_ratio;
  /// For a change that was profiled: the functions that it is in, and what kind of change it is.
  std::vector<FunctionFigures> functions;
  std::string kind_of_change;
  /// Head's label, and base's if it differs.
  std::string label;
  std::optional<std::string> base_label;
  /// Whether the figures come from a recheck, and not from the two runs' own samples.
  bool is_rechecked = false;
  /// Whether each side has only a single time, so that the noise is unknown.
  bool has_one_sample = false;
  /// Whether the row is of a file's size or of the build's time, and not of a benchmark.
  bool is_of_build = false;
  /// "bench::BM_parse"
  std::string family;
  /// For a gated row, its thresholds.
  std::string thresholds;
  /// Head's own stored value, which `show` prints. Set only if `head` above is worked out from
  /// rounds or a recheck instead.
  std::optional<double> own_head;
  /// Sentences that say why the row lacks counts or placements.
  Strings gaps;

  /// Whether it is known to be better, worse or neither, however roughly.
  [[nodiscard]] bool is_compared() const {
    return worsening || std::isfinite(bound) || is_change(verdict);
  }
  /// Relative to base. A negative base does not turn its sign around.
  [[nodiscard]] double change() const {
    return (ratio.value_or(1) - 1) * (base.value_or(0) < 0 ? -1 : 1);
  }
  [[nodiscard]] Bound as_bound() const {
    return {bound, is_time(unit), evidence && evidence != Evidence::noise};
  }
  /// Whether it is a change that a profile could account for.
  [[nodiscard]] bool is_explicable() const {
    return is_change(verdict) && !is_of_build && (is_counted || is_timed(unit));
  }
};

struct GeometricMean {
  std::string metric;
  double ratio = 1;
  std::size_t count = 0;
  /// The geometric means of the rows' bounds, so it holds whenever all their intervals do. Nothing
  /// if a row has no interval.
  std::optional<Interval> interval;
};

struct Comparison {
  /// None when there is no baseline yet.
  std::optional<RunHeader> base;
  RunHeader head;
  /// KEY=VALUE, where variants within `head` are compared.
  std::string baseline;
  /// Worst first, within each section.
  std::vector<Row> rows;
  std::vector<GeometricMean> means;
  double confidence = default_confidence;
  GateOutcome gate;
  /// Notes on how the two runs were chosen.
  Strings choices;
  /// The command that says more about the rows that have `functions`.
  std::string explain_command;
  /// The command that would measure the two sides in rounds. Empty if they already were.
  std::string settling_command;
};

/// Two runs that are each other's pair are judged by their rounds. For any others, `earlier` tells
/// how much runs differ by chance.
Comparison compare_runs(Run base, Run head, EarlierReadings earlier, Policy policy);

/// Judges the two runs of a pair by their own gate, with `flags` on top.
Comparison compare_pair(const Config& config, const Run& base, const Run& head,
                        const GateFlags& flags);

/// One row as `compare` gives it by default. Nothing unless it comes from a recheck against
/// `base_id`.
std::optional<Row> judge_rechecked(const Measurement& base, const Measurement& head,
                                   const Metric& metric, const std::string& base_id);

/// Adds the comparison of other executables or variants of the same commit.
void append_comparison(Comparison& comparison, Comparison other);

/// A warning if verdicts rest on one sample a side, with the command that would settle them.
/// Otherwise empty.
std::string advice_on(const Comparison& comparison);

/// Every benchmark is `added`. It passes unless head failed, or lacks what the gate needs.
Comparison compare_without_base(Run head, Policy policy);

/// Each measurement against the one of its family that has `baseline` (KEY=VALUE) and the same
/// other parameters.
Comparison compare_variants(const Run& run, const std::string& baseline, const Policy& policy);

}  // namespace benched
