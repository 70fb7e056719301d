#include "benched/trend/overview.h"

#include <algorithm>
#include <set>
#include <span>

#include "benched/analysis/paired.h"
#include "benched/analysis/verdict.h"
#include "benched/stats/levels.h"
#include "benched/stats/noise.h"
#include "benched/stats/summary.h"

// The latest value is judged as `compare --significant` judges it. A recent change is the one cut
// that best splits the recent values into two levels; medians and absolute distances keep a lone
// outlier from passing for a level.
namespace benched {
namespace {

/// A sparkline spans at least this share of its values, so that a steady series looks steady.
constexpr double least_span = 0.1;

constexpr std::size_t fewest_for_step = 5;

using Values = std::span<const double>;

Values newest(Values values) { return values.last(std::min(values.size(), recent_values)); }

TrendVerdict verdict_on(const Estimate& estimate, double before, std::optional<Better> better) {
  const Verdict verdict =
      decide(estimate, {.value = before}, std::array{usual_threshold()}).verdict;
  if (verdict == Verdict::unchanged) return TrendVerdict::unchanged;
  return verdict == Verdict::inconclusive ? TrendVerdict::inconclusive
                                          : trend_verdict(estimate.change, better);
}

Estimate with_noise(double before, double after, const Scale& scale, const stats::Noise& noise,
                    double alpha) {
  const std::vector<double> sides = scale.of(std::array{before, after});
  const double shift = sides[1] - sides[0];
  const double margin = noise.margin(alpha);
  return scale.estimate({shift, shift - margin, shift + margin}, before, Statistic::median);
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

/// Around their median.
std::vector<double> residuals(Values values) {
  const double level = stats::median_of(values);
  std::vector<double> left(values.begin(), values.end());
  for (double& value : left) value -= level;
  return left;
}

/// One series' trend in one statistic.
class Trend {
 public:
  Trend(const Report& report, std::size_t benchmark, const Series& series, Statistic statistic)
      : points_(report.trend(series, statistic)),
        statistic_(statistic),
        better_(series.better_of(statistic)),
        blank_{
            .benchmark = benchmark, .context = series.context, .unit = series.unit_of(statistic)} {
    for (const Point* point : points_) values_.push_back(point->value(statistic));
  }

  [[nodiscard]] bool is_empty() const { return points_.empty(); }
  [[nodiscard]] std::size_t context() const { return blank_.context; }

  [[nodiscard]] OverviewRow latest(double alpha) const {
    OverviewRow row = at(values_.size() - 1, values_.back());
    if (values_.size() < 2) return row;
    const double before = values_[values_.size() - 2];
    row.before = before;
    row.verdict = verdict_on(latest_estimate(before, alpha), before, better_);
    return row;
  }

  [[nodiscard]] std::optional<OverviewRow> recent_step(double alpha) const {
    const Values window = newest(values_);
    if (window.size() < 2) return std::nullopt;
    const Scale scale(window, {});
    const auto [cut, left] = best_cut(scale.of(window));
    const double before = stats::median_of(window.first(cut));
    const double after = stats::median_of(window.subspan(cut));
    OverviewRow step = at(values_.size() - window.size() + cut, after);
    step.before = before;
    const auto count = static_cast<double>(window.size());
    const auto first = static_cast<double>(cut);
    const double error = stats::standard_deviation(left) * stats::median_penalty *
                         std::sqrt(1 / first + 1 / (count - first));
    const Estimate estimate =
        window.size() >= fewest_for_step
            ? with_noise(before, after, scale, {error, count - 2}, alpha)
            : sample_estimate(*points_[cut - 1], *points_[cut], before, after, alpha);
    step.verdict = verdict_on(estimate, before, better_);
    if (step.verdict > TrendVerdict::changed) return std::nullopt;
    return step;
  }

 private:
  [[nodiscard]] OverviewRow at(std::size_t index, double value) const {
    OverviewRow row = blank_;
    row.run = points_[index]->run;
    row.value = value;
    row.shape = shape_of(newest(values_));
    return row;
  }

  [[nodiscard]] Estimate latest_estimate(double before, double alpha) const {
    const Values past = newest(Values(values_).first(values_.size() - 1));
    const Scale scale(past, Values(values_).last(1));
    if (const auto noise = stats::noise_between_runs(scale.of(past)))
      return with_noise(before, values_.back(), scale, *noise, alpha);
    return sample_estimate(*points_[points_.size() - 2], *points_.back(), before, values_.back(),
                           alpha);
  }

  /// Without samples enough, the interval is a point.
  [[nodiscard]] Estimate sample_estimate(const Point& base, const Point& head, double before,
                                         double after, double alpha) const {
    const Scale scale(std::array{base.value(Statistic::min), head.value(Statistic::min)}, {});
    const auto spread = [&](const Point& point) {
      const bool is_relative = point.value(Statistic::min) > 0 && !scale.is_logarithmic();
      return stats::Spread{point.scatter * (is_relative ? point.value(Statistic::mean) : 1),
                           point.samples};
    };
    stats::Noise noise =
        stats::noise_within_runs(spread(base), spread(head)).value_or(stats::Noise{});
    if (!std::isfinite(noise.standard_error)) noise = {};
    if (statistic_ != Statistic::mean && statistic_ != Statistic::ops)
      noise.standard_error *= stats::median_penalty;
    return with_noise(before, after, scale, noise, alpha);
  }

  /// Where the second level starts, and what the two levels leave unexplained.
  [[nodiscard]] std::pair<std::size_t, std::vector<double>> best_cut(Values window) const {
    std::pair<std::size_t, std::vector<double>> best;
    double least = stats::infinity;
    // An outlier that is about to leave the window was no level.
    const std::size_t first = values_.size() > window.size() ? stats::shortest_level : 1;
    for (std::size_t cut = first; cut < window.size(); ++cut) {
      std::vector<double> left = residuals(window.first(cut));
      std::ranges::copy(residuals(window.subspan(cut)), std::back_inserter(left));
      double cost = 0;
      for (const double value : left) cost += std::abs(value);
      if (cut > first && cost >= least) continue;
      least = cost;
      best = {cut, std::move(left)};
    }
    return best;
  }

  std::vector<const Point*> points_;
  std::vector<double> values_;
  Statistic statistic_;
  std::optional<Better> better_;
  OverviewRow blank_;
};

}  // namespace

TrendVerdict trend_verdict(double change, std::optional<Better> better) {
  if (!better) return TrendVerdict::changed;
  return (change > 0) == (*better == Better::lower) ? TrendVerdict::regressed
                                                    : TrendVerdict::improved;
}

double size_of_change(double before, double after) {
  return before * after > 0 ? std::abs(std::log(after / before)) : stats::infinity;
}

std::optional<double> OverviewRow::change() const {
  if (!before || (*before == 0 && value != 0)) return std::nullopt;
  return value == *before ? 0 : (value - *before) / std::abs(*before);
}

Overview overview_of(const Report& report, const Metric& metric) {
  std::vector<Trend> trends;
  std::vector<std::size_t> per_context(report.contexts.size());
  for (std::size_t i = 0; i < report.benchmarks.size(); ++i) {
    for (const Series& series : report.benchmarks[i].series) {
      if (series.measure != metric.measure) continue;
      Trend trend(report, i, series, metric.statistic);
      if (trend.is_empty()) continue;
      ++per_context[series.context];
      trends.push_back(std::move(trend));
    }
  }
  Overview overview{metric};
  for (const Trend& trend : trends) {
    overview.rows.push_back(
        trend.latest(alpha_for(default_confidence, per_context[trend.context()])));
    if (auto step = trend.recent_step(alpha_for(default_confidence, trends.size())))
      overview.changes.push_back(std::move(*step));
  }
  std::ranges::stable_sort(overview.changes, std::greater(), [](const OverviewRow& step) {
    return size_of_change(step.before.value_or(0), step.value);
  });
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
  const auto is_shown = [&](const OverviewRow& row) { return shown.contains(row.benchmark); };
  for (const auto& [name, aggregate] : report.measures) {
    Overview overview = overview_of(report, report.metric(name));
    std::erase_if(overview.rows, is_shown);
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
