#pragma once

#include <array>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "benched/analysis/gate.h"
#include "benched/analysis/policy.h"
#include "benched/trend/report.h"

/// Where the series of a report moved to a new level, over its whole history.
namespace benched {

/// That no series in the whole suite has a false finding.
inline constexpr double usual_change_confidence = 0.95;

/// `changed` is for a measure that may be better either way.
enum class TrendVerdict { regressed, improved, changed, unchanged, inconclusive, added };
constexpr auto names_of(TrendVerdict /*unused*/) {
  return std::array{"regressed", "improved", "changed", "unchanged", "inconclusive", "added"};
}

/// For a change that stands out.
TrendVerdict trend_verdict(double change, std::optional<Better> better);

/// Halving is as big a change as doubling.
double size_of_change(double before, double after);

/// `environment` is the difference between a machine or toolchain and the one that it replaced.
enum class ChangeKind { step, drift, environment };
constexpr auto names_of(ChangeKind /*unused*/) {
  return std::array{"step", "drift", "environment"};
}

/// What has become of a change. `removed` is for a benchmark that no longer exists, and
/// `provisional` for a step that is too new to be sure of.
enum class ChangeStatus { stands, partly_recovered, recovered, removed, provisional };
constexpr auto names_of(ChangeStatus /*unused*/) {
  return std::array{"stands", "partly_recovered", "recovered", "removed", "provisional"};
}

struct Change {
  std::size_t benchmark = 0;
  std::size_t context = 0;
  /// The context before it. Only in a change of environment is that another.
  std::size_t from_context = 0;
  std::string metric;
  std::string unit;
  ChangeKind kind = ChangeKind::step;
  TrendVerdict verdict = TrendVerdict::changed;
  /// The last run at the old level, and the first at the new.
  std::size_t from_run = 0;
  std::size_t run = 0;
  /// By how many points the noise may have misplaced a step.
  std::size_t leeway = 0;
  double before = 0;
  double after = 0;
  ChangeStatus status = ChangeStatus::stands;
  /// The level that is left of it, between `before` and `after`.
  double left = 0;
  /// Why it was intended. Nothing unless all of it was.
  std::optional<std::string> reason;
  /// The threshold that it breaks, if it fails the gate.
  std::string broken;
  /// Where it does so only together with earlier ones, their relative sum.
  std::optional<double> total;

  /// Nothing where the level before was zero.
  [[nodiscard]] std::optional<double> ratio() const;
  [[nodiscard]] double size() const { return size_of_change(before, after); }
  /// Whether it is a commit's doing, is still there, and was not accepted.
  [[nodiscard]] bool is_unfixed_regression() const;
  /// "fails median:5%". Empty where it does not.
  [[nodiscard]] std::string failure() const;
};

struct Findings {
  /// Largest first.
  std::vector<Change> changes;
  /// Those with enough commits to show a change, and the others.
  std::size_t series = 0;
  std::size_t short_series = 0;
  /// The benchmarks that have such a series.
  std::set<std::size_t> searched;
  /// Those that have one with a threshold on it.
  std::set<std::size_t> judged;
  /// Those that still exist, and have a threshold but no such series.
  std::set<std::size_t> unjudged;
  /// For any one regression that stands, and for a step at the newest commit that does not show
  /// yet.
  Bound bound;
  /// Changes of environment over a threshold that came with a commit, which nothing can judge.
  std::vector<Change> hidden;
  /// For each gated metric, the rank of the newest commit in those series, if it has any.
  std::map<std::string, std::optional<std::uint32_t>> last_judged;
  /// Those that were left out because the machine was slow.
  std::set<std::size_t> slow_runs;
  /// For each series that is long enough, the least relative step that would show.
  std::vector<double> detectable;
};

/// In the metrics, and against the thresholds, that the policy has for each benchmark.
Findings find_changes(const Report& report, const Policy& policy);

/// What one commit did to one benchmark is one finding, in however many contexts. Each starts with
/// the one of the middle size.
std::vector<std::vector<const Change*>> group_by_cause(const Report& report,
                                                       const std::vector<Change>& changes);

std::size_t count_unfixed_regressions(const Report& report, const std::vector<Change>& changes);

/// In one metric, without a gate.
Findings find_changes(const Report& report, const Metric& metric);

}  // namespace benched
