#include "benched/trend/overview.h"

#include <algorithm>
#include <set>
#include <span>

#include "benched/analysis/unpaired.h"
#include "benched/analysis/verdict.h"

// The latest value is judged as `compare --significant` judges it.
namespace benched {
namespace {

/// A sparkline spans at least this share of its values, so that a steady series looks steady.
constexpr double least_span = 0.1;

using Values = std::span<const double>;

Values newest(Values values) { return values.last(std::min(values.size(), recent_values)); }

TrendVerdict verdict_on(Verdict verdict, double change, std::optional<Better> better) {
  if (verdict == Verdict::unchanged) return TrendVerdict::unchanged;
  return is_change(verdict) ? trend_verdict(change, better) : TrendVerdict::inconclusive;
}

std::vector<double> shape_of(Values values) {
  const auto [least, most] = std::ranges::minmax(values);
  const double middle = (least + most) / 2;
  const double span = std::max(most - least, least_span * std::abs(middle));
  std::vector<double> shape;
  shape.reserve(values.size());
  for (const double value : values) shape.push_back(span > 0 ? 0.5 + (value - middle) / span : 0.5);
  return shape;
}

/// One series' trend in one statistic.
class Trend {
 public:
  Trend(const Report& report, std::size_t benchmark, const Series& series, Statistic statistic)
      : report_(&report),
        series_(&series),
        points_(report.trend(series, statistic, recent_values + 1)),
        statistic_(statistic),
        better_(series.better_of(statistic)),
        blank_{
            .benchmark = benchmark, .context = series.context, .unit = series.unit_of(statistic)} {
    for (const Point& point : points_) values_.push_back(point.value(statistic));
  }

  [[nodiscard]] bool is_empty() const { return points_.empty(); }

  [[nodiscard]] OverviewRow latest() const {
    OverviewRow row = at(points_.back().run, values_.back());
    if (values_.size() < 2) return row;
    const double before = values_[values_.size() - 2];
    row.before = before;
    if (const Rechecked* recheck = latest_recheck()) {
      row.before = row.value / recheck->ratio;
      row.verdict = verdict_on(recheck->verdict, recheck->ratio - 1, better_);
      return row;
    }
    const std::size_t rows = report_->runs[row.run].benchmark_count;
    const Estimate estimate = latest_estimate(
        before, alpha_for(default_confidence, rows > 0 ? rows : report_->benchmarks.size()));
    row.verdict =
        verdict_on(decide(estimate, {.value = before}, std::array{usual_threshold()}).verdict,
                   estimate.change, better_);
    return row;
  }

  [[nodiscard]] std::optional<OverviewRow> if_recent(const Change& change) const {
    if (change.unit != blank_.unit || change.run <= points_.front().run) return std::nullopt;
    OverviewRow row = at(change.run, change.after);
    row.before = change.before;
    row.verdict = change.verdict;
    row.is_provisional = change.status == ChangeStatus::provisional;
    return row;
  }

 private:
  [[nodiscard]] OverviewRow at(std::size_t run, double value) const {
    OverviewRow row = blank_;
    row.run = run;
    row.value = value;
    row.better = better_;
    row.shape = shape_of(newest(values_));
    return row;
  }

  [[nodiscard]] const Rechecked* latest_recheck() const {
    if (statistic_ != report_->measures.at(series_->measure)) return nullptr;
    const auto found = std::ranges::find_if(series_->rechecks, [&](const Rechecked& one) {
      return one.run == report_->runs[points_.back().run].id &&
             one.against == report_->runs[points_[points_.size() - 2].run].id;
    });
    return found != series_->rechecks.end() ? &*found : nullptr;
  }

  /// Without earlier runs or samples enough, the interval is a point.
  [[nodiscard]] Estimate latest_estimate(double before, double alpha) const {
    const auto value_of = [&](const Point& point) {
      return RunValue{
          point.value(statistic_), {point.scatter, point.samples}, point.value(Statistic::min) > 0};
    };
    return estimate_unpaired(value_of(points_[points_.size() - 2]), value_of(points_.back()),
                             newest(Values(values_).first(values_.size() - 1)), statistic_, alpha)
        .value_or(Estimate::point(values_.back() - before));
  }

  const Report* report_;
  const Series* series_;
  std::vector<Point> points_;
  std::vector<double> values_;
  Statistic statistic_;
  std::optional<Better> better_;
  OverviewRow blank_;
};

}  // namespace

std::optional<double> OverviewRow::change() const {
  if (!before || (*before == 0 && value != 0)) return std::nullopt;
  return value == *before ? 0 : (value - *before) / std::abs(*before);
}

Overview overview_of(const Report& report, const Metric& metric) {
  Overview overview{metric};
  std::multimap<std::pair<std::size_t, std::size_t>, Trend> trends;
  for (std::size_t i = 0; i < report.benchmarks.size(); ++i) {
    for (const Series& series : report.benchmarks[i].series) {
      if (series.measure != metric.measure) continue;
      Trend trend(report, i, series, metric.statistic);
      if (trend.is_empty()) continue;
      overview.rows.push_back(trend.latest());
      trends.emplace(std::pair(i, series.context), std::move(trend));
    }
  }
  Findings findings = find_changes(report, metric);
  overview.searched_series = findings.series;
  for (OverviewRow& row : overview.rows)
    row.is_too_short = !findings.searched.contains(row.benchmark);
  overview.findings = std::move(findings.changes);
  std::erase_if(overview.findings,
                [](const Change& one) { return one.kind == ChangeKind::environment; });
  for (const Change& change : overview.findings) {
    if (change.status == ChangeStatus::recovered || change.status == ChangeStatus::removed)
      continue;
    for (auto [trend, end] = trends.equal_range({change.benchmark, change.context}); trend != end;
         ++trend) {
      if (auto row = trend->second.if_recent(change)) overview.changes.push_back(std::move(*row));
    }
  }
  return overview;
}

std::vector<Overview> shown_overviews(const Report& report) {
  std::vector<Overview> overviews;
  overviews.reserve(report.metrics.size());
  for (const std::string& text : report.metrics)
    overviews.push_back(overview_of(report, report.metric(text)));
  if (!overviews.empty()) return overviews;
  overviews.push_back(overview_of(report, report.opening_metric()));
  std::set<std::size_t> shown;
  for (const OverviewRow& row : overviews.front().rows) shown.insert(row.benchmark);
  if (shown.size() == report.benchmarks.size()) return overviews;
  const auto is_shown = [&](const auto& row) { return shown.contains(row.benchmark); };
  for (const auto& [name, aggregate] : report.measures) {
    Overview overview = overview_of(report, report.metric(name));
    std::erase_if(overview.rows, is_shown);
    std::erase_if(overview.findings, is_shown);
    std::erase_if(overview.changes, is_shown);
    if (!overview.rows.empty()) overviews.push_back(std::move(overview));
  }
  return overviews;
}

std::string metric_title(const Metric& metric) {
  return name_of(metric.statistic) + (metric.statistic == Statistic::ops ? " from " : " ") +
         metric.measure;
}

}  // namespace benched
