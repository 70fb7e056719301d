#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "benched/analysis/verdict.h"
#include "benched/model/metric.h"
#include "benched/model/run.h"
#include "benched/trend/points.h"

/// A history turned on its side: for each benchmark, its values over time. Every format of
/// `benched report` is made from this alone. assets/schema/report.schema.json describes its JSON.
namespace benched {

inline constexpr std::int64_t report_schema_version = 1;

enum class View { overview, trend, comparison, scaling };
constexpr auto names_of(View /*unused*/) {
  return std::array{"overview", "trend", "comparison", "scaling"};
}

struct ReportRun {
  std::string id;
  /// When it was measured, or for a backfilled run, committed.
  Timestamp date;
  RunStatus status = RunStatus::success;
  bool quick = false;
  std::string version;
  std::string revision;
  std::string branch;
  bool dirty = false;
  std::string commit_subject;
  /// With the revision after it, the commit's web page.
  std::string commit_url;
  Labels labels;
  /// Whether it was narrowed down, so that a benchmark that it lacks may still exist.
  bool partial = false;
  /// Its commit's rank in commit order. Nothing for a run that is off the line of history.
  std::optional<std::uint32_t> order;
  /// Whether it is of a commit on another line of history.
  bool is_aside = false;
  /// How many benchmarks it has, which share the chance of a false alarm.
  std::uint32_t benchmark_count = 0;
  /// Equal for runs of the same sources. May be empty.
  std::string sources;
  /// For a run of one executable, whose benchmarks match another's by name: the name of an imported
  /// suite, which only matches itself, or else nothing.
  std::optional<std::string> lone_suite;
  /// Where git knows its commit: the ids of runs of the nearest ancestors that were measured.
  std::optional<Strings> parents;
  /// Only to find its order. Never written.
  std::optional<Timestamp> commit_date;
  /// See `Identity::accepts`. Never written.
  Labels accepts;

  /// "3f2a9c1e 2026-01-05 10:00 main@1a2b3c4d"
  [[nodiscard]] std::string caption() const;
  /// The short revision, or else the short id.
  [[nodiscard]] std::string place() const;
};

/// A subject on a machine with a toolchain. Only values of one context are comparable.
struct Context {
  /// Differs from that of every other context. Empty when nothing is known of the only one.
  std::string label;
  std::string machine;
  std::string toolchain;
  /// In steps of 0.5.
  std::optional<double> memory_gib;
  std::string description;
  /// The config's build variant.
  std::string variant;
  /// The ids of the runs that `compare` takes by default here. Empty where that is not known.
  std::string latest;
  std::string previous;
  /// What keeps a page from showing that very comparison.
  Strings remarks;
};

/// Google Benchmark's fit, in the series' unit.
struct Fit {
  std::string big_o;
  double coefficient = 0;
  std::optional<double> rms;
  std::uint32_t run = 0;
};

/// What `compare` makes of two runs, where `run` measured the benchmark again.
struct Rechecked {
  /// The ids of head and base.
  std::string run;
  std::string against;
  Verdict verdict = Verdict::inconclusive;
  /// Head over base, and its interval, which may be NaN.
  double ratio = 1;
  double low = NAN;
  double high = NAN;
  /// Whether that is only the range of some repeats.
  bool is_from_repeats = false;
};

/// One measure of one benchmark in one context.
struct Series {
  std::size_t context = 0;
  std::string measure;
  std::string unit;
  std::optional<Better> better;
  /// In no order.
  std::vector<Fit> fits;
  /// In the order of the runs.
  Points points;
  std::vector<Rechecked> rechecks;
  /// Whether every point is a count that repeats exactly.
  bool is_exact = false;

  [[nodiscard]] std::string unit_of(Statistic statistic) const;
  [[nodiscard]] std::optional<Better> better_of(Statistic statistic) const;
};

struct ReportBenchmark {
  /// Its names and parameters, without readings.
  Measurement identity;
  std::vector<Series> series;
  /// The label that it had before today's, in the same context, and the first run without it.
  std::optional<std::string> former_label;
  std::string label_since;
  /// The runs that have it, and no result for it.
  std::vector<std::uint32_t> skipped;
  /// The partial runs that were asked for it, and do not have it.
  std::vector<std::uint32_t> absent;
  /// The same, had it been in their only executable.
  std::vector<std::uint32_t> absent_by_name;
  /// By run. Those with the same number ran the same code on the same inputs.
  std::map<std::uint32_t, std::uint32_t> work;

  /// Its label, and whether that has changed.
  [[nodiscard]] std::string label_text() const;
  /// "bench::BM_parse"
  [[nodiscard]] std::string family_id() const;
  /// Its identity, with a measure without readings for each that it has.
  [[nodiscard]] Measurement outline() const;
};

/// The word that a change was intended.
struct ReportAcceptance {
  /// The rank of the first measured commit that has the change.
  std::uint32_t order = 0;
  /// Globs. Empty for all.
  Strings benchmarks;
  std::string reason;
};

/// What a stored `ab` found between two commits that were measured in different environments.
struct Bridge {
  std::string from_revision;
  std::string revision;
  /// By id: head's time over base's, and 1 where it was found unchanged.
  std::map<std::string, double> ratios;
};

struct Report {
  std::string title;
  View view = View::overview;
  /// Those that were asked for. The first opens the page.
  Strings metrics;
  /// What the bare name of each measure means.
  std::map<std::string, Statistic> measures;
  /// By their commits' ancestry, else by those commits' dates, else as they were measured.
  std::vector<ReportRun> runs;
  std::vector<Context> contexts;
  /// Each family's are together.
  std::vector<ReportBenchmark> benchmarks;
  /// Newest first.
  std::vector<ReportAcceptance> acceptances;
  /// Newest first. Never written.
  std::vector<Bridge> bridges;
  /// Whether the user chose its benchmarks. Never written.
  bool is_narrowed = false;

  [[nodiscard]] Metric metric(const std::string& text) const;
  /// The first of `metrics`, or else the time, or else the commonest measure.
  [[nodiscard]] Metric opening_metric() const;
  /// The newest points with a value. Those of other lines of history, and then those of quick runs,
  /// are left out if any others have one.
  [[nodiscard]] std::vector<Point> trend(const Series& series, Statistic statistic,
                                         std::size_t most = SIZE_MAX) const;
  /// For each run, those in which it has results.
  [[nodiscard]] std::vector<std::vector<std::size_t>> contexts_of_runs() const;
  /// That of the newest run of its trend that has one.
  [[nodiscard]] std::optional<Fit> newest_fit(const Series& series) const;
  /// The first run of that commit, or else of the next. Nothing where there is neither.
  [[nodiscard]] std::optional<std::size_t> run_at(std::uint32_t order) const;
  /// "300 benchmarks, 12 runs, 2026-01-05 to 2026-02-01"
  [[nodiscard]] std::string summary() const;
};

/// Keeps only these runs, in this order.
void rearrange_runs(Report& report, const std::vector<std::uint32_t>& runs);

/// Drops the runs, contexts and measures that no benchmark has.
void drop_unused(Report& report);

}  // namespace benched
