#include "metric_history.h"

#include <algorithm>

#include "benched/analysis/verdict.h"
#include "benched/base/units.h"
#include "environment_switches.h"

namespace benched {
namespace {

constexpr double least_provisional_step = 0.02;

/// Levels that are fewer standard errors apart count as the same.
constexpr double distinct_errors = 3;

/// In standard deviations, how far one point may lie from its level.
constexpr double point_reach = 4;

}  // namespace

MetricHistory::MetricHistory(const Report& report, std::size_t benchmark, Metric metric,
                             std::vector<Threshold> limits)
    : report_(&report),
      benchmark_(benchmark),
      metric_(std::move(metric)),
      limits_(std::move(limits)) {
  for (const Series& series : report.benchmarks[benchmark].series) {
    if (series.measure != metric_.measure) continue;
    CommitSeries line(report, series, metric_.statistic);
    if (line.values.empty()) continue;
    if (is_gated() && !line.better) throw unknown_direction(metric_);
    for (const Threshold& limit : limits_) {
      const double most = std::ranges::max(line.values);
      const double allowed = limit.allowance({most, series.unit_of(metric_.statistic)});
      if (most != 0) smallest_ = std::min(smallest_, allowed / std::abs(most));
    }
    lines_.push_back(std::move(line));
  }
}

std::vector<Change> MetricHistory::changes(double provisional_alpha, std::uint32_t settled,
                                           bool is_removed) {
  for (CommitSeries& line : lines_) add_step_across(line);
  add_steps_at_switches(lines_);
  std::vector<Change> found;
  std::vector<Worsening> worsenings;
  for (const CommitSeries& line : lines_) {
    if (auto change = new_environment(line)) found.push_back(std::move(*change));
    for (std::size_t i = 0; i < line.levels.moves.size(); ++i) {
      const auto [change, amount] = describe_move(line, i, is_removed);
      if (amount > 0 && change.broken.empty())
        worsenings.push_back({&line, found.size(), change.run, amount});
      found.push_back(change);
    }
    if (is_removed || line.orders.back() < settled) continue;
    if (auto change = provisional_step(line, provisional_alpha))
      found.push_back(std::move(*change));
  }
  if (is_gated()) add_up(worsenings, found);
  return found;
}

/// Pairs and counts compare across machines. Where they show the commit's part of the change,
/// that becomes a step at the end of the earlier series.
void MetricHistory::add_step_across(CommitSeries& later) {
  if (!comes_with_commit(later) || !is_time(later.source->unit_of(metric_.statistic))) return;
  CommitSeries& earlier = lines_[predecessor(later, lines_) - lines_.data()];
  const double ratio = ratio_across(earlier.runs.back(), later.runs.front()).value_or(1);
  const double before = earlier.levels.last;
  if (ratio <= 1 + smallest_) return;
  const std::size_t point = earlier.values.size();
  earlier.orders.push_back(later.orders.front());
  earlier.runs.push_back(later.runs.front());
  earlier.values.push_back(earlier.levels.last = before * ratio);
  earlier.levels.moves.push_back({point - 1, point, before, before * ratio, point, point});
}

Bound MetricHistory::bound(const std::vector<Change>& changes) const {
  Bound most;
  for (const Change& change : changes) {
    if (change.is_unfixed_regression())
      most.widen({std::abs(change.total.value_or(change.left / change.before - 1))});
  }
  for (const CommitSeries& line : lines_) {
    const double level = line.levels.last;
    if (!line.can_change() || level == 0) continue;
    const double sign = line.better == Better::higher ? -1 : 1;
    const double reach =
        sign * (line.values.back() - level) + distinct_errors * line.noise_at(level);
    most.widen({reach / std::abs(level), is_time(line.source->unit_of(metric_.statistic))});
  }
  return most;
}

Change MetricHistory::between(const CommitSeries& line, double before, double after) const {
  const std::size_t context = line.source->context;
  return {.benchmark = benchmark_,
          .context = context,
          .from_context = context,
          .metric = metric_.name,
          .unit = line.source->unit_of(metric_.statistic),
          .verdict = trend_verdict(after - before, line.better),
          .before = before,
          .after = after,
          .left = after};
}

std::optional<Change> MetricHistory::new_environment(const CommitSeries& line) const {
  const CommitSeries* former = predecessor(line, lines_);
  if (former == nullptr || former->values.size() < stats::shortest_level) return std::nullopt;
  const std::size_t moves = former->moves_up_to(line.orders.front());
  const double before = former->level(moves);
  // A new series has few points, so it borrows what is known of the old one's noise.
  const double error = std::hypot(
      former->error_of_level(moves),
      std::max(line.error_of_level(0),
               former->noise_at(before) / std::sqrt(static_cast<double>(line.values.size()))));
  if (std::abs(line.level(0) - before) <= tolerance(before, error)) return std::nullopt;
  Change change = between(line, before, line.level(0));
  change.kind = ChangeKind::environment;
  change.from_context = former->source->context;
  change.from_run = former->runs[former->points_up_to(line.orders.front()) - 1];
  change.run = line.runs.front();
  return change;
}

bool MetricHistory::comes_with_commit(const CommitSeries& line) const {
  const CommitSeries* former = predecessor(line, lines_);
  return former != nullptr && former->orders.back() < line.orders.front();
}

std::optional<double> MetricHistory::ratio_across(std::size_t from_run, std::size_t run) const {
  const std::string& id = report_->benchmarks[benchmark_].identity.id;
  for (const Bridge& bridge : report_->bridges) {
    if (bridge.from_revision == report_->runs[from_run].revision &&
        bridge.revision == report_->runs[run].revision && bridge.ratios.contains(id))
      return bridge.ratios.at(id);
  }
  for (const Series& series : report_->benchmarks[benchmark_].series) {
    if (series.measure != instructions_measure || !series.is_exact) continue;
    const std::vector<std::uint32_t>& runs = series.points.runs();
    const auto count_in = [&](std::size_t wanted) {
      const auto found = std::ranges::find(runs, wanted);
      return found == runs.end() ? NAN
                                 : series.points.value(found - runs.begin(), Statistic::median);
    };
    if (const double ratio = count_in(run) / count_in(from_run); std::isfinite(ratio)) return ratio;
  }
  return std::nullopt;
}

void MetricHistory::list_hidden_steps(const std::vector<Change>& changes,
                                      Findings& findings) const {
  if (!is_gated()) return;
  for (const CommitSeries& line : lines_) {
    if (!comes_with_commit(line)) continue;
    if (is_time(line.source->unit_of(metric_.statistic)) &&
        ratio_across(predecessor(line, lines_)->runs.back(), line.runs.front()))
      continue;
    findings.bound.has_gaps = true;
    const auto change = std::ranges::find_if(changes, [&](const Change& one) {
      return one.kind == ChangeKind::environment && one.run == line.runs.front() &&
             one.verdict == TrendVerdict::regressed;
    });
    if (change != changes.end() &&
        !broken_by(std::abs(change->after - change->before), {change->before, change->unit})
             .empty())
      findings.hidden.push_back(*change);
  }
}

double MetricHistory::tolerance(double level, double error) const {
  return std::max(smallest_ * std::abs(level), distinct_errors * error);
}

std::vector<MetricHistory::Level> MetricHistory::levels_from(const CommitSeries& first,
                                                             std::size_t moves) const {
  std::vector<Level> levels;
  double factor = 1;
  for (const CommitSeries* line = &first;;) {
    for (; moves <= line->levels.moves.size(); ++moves)
      levels.push_back({factor * line->level(moves), factor * line->error_of_level(moves)});
    const auto next = std::ranges::find_if(lines_, [&](const CommitSeries& one) {
      return one.is_positive && predecessor(one, lines_) == line &&
             one.orders.back() > line->orders.back();
    });
    if (next == lines_.end() || !line->is_positive) break;
    moves = next->moves_up_to(line->orders.back());
    factor *= line->levels.last / next->level(moves++);
    line = &*next;
  }
  return levels;
}

void MetricHistory::find_status(Change& change, const CommitSeries& line, std::size_t move) const {
  const double sign = change.after > change.before ? 1 : -1;
  const double size = sign * (change.after - change.before);
  const Level nearest = std::ranges::min(levels_from(line, move + 1), {},
                                         [&](const Level& one) { return sign * one.value; });
  const double left = sign * (nearest.value - change.before);
  const double slack = std::min(
      size / 2, tolerance(change.before, std::hypot(nearest.error, line.error_of_level(move))));
  if (left >= size - slack) return;
  change.status = left <= slack ? ChangeStatus::recovered : ChangeStatus::partly_recovered;
  change.left = left <= slack ? change.before : nearest.value;
}

std::size_t MetricHistory::first_at_level(const CommitSeries& line, const stats::Move& move) const {
  const double sign = move.after > move.before ? 1 : -1;
  const double reach =
      std::max(smallest_ * std::abs(move.after), point_reach * line.noise_at(move.after));
  std::size_t point = move.to;
  while (point < end_of_level(line, move) && sign * (move.after - line.values[point]) > reach)
    ++point;
  return point;
}

double MetricHistory::share_covered(const CommitSeries& line, const stats::Move& move,
                                    std::size_t point) const {
  if (point < move.earliest || point > end_of_level(line, move)) return 0;
  if (move.is_drift())
    return std::min(
        static_cast<double>(point - move.from) / static_cast<double>(move.to - move.from), 1.0);
  const std::size_t reached = first_at_level(line, move);
  if (point > std::max(move.latest, reached)) return 0;
  if (point >= reached || reached == move.to) return 1;
  return std::clamp((line.values[point] - move.before) / (move.after - move.before), 0.0, 1.0);
}

double MetricHistory::apply_acceptances(Change& change, const CommitSeries& line,
                                        const stats::Move& move) const {
  double most = 0;
  const ReportAcceptance* widest = nullptr;
  for (const ReportAcceptance& acceptance : report_->acceptances) {
    const double share = share_covered(line, move, line.point_at(acceptance.order));
    if (share > most && covers(acceptance)) std::tie(most, widest) = std::pair(share, &acceptance);
  }
  const double accepted = std::lerp(change.before, change.after, most);
  if (widest == nullptr) return accepted;
  if (std::abs(change.after - accepted) <= smallest_ * std::abs(accepted)) {
    change.reason = widest->reason;
  } else if (!move.is_drift()) {
    // A second step, too soon after the accepted one to have been told from it.
    const std::size_t reached = first_at_level(line, move);
    change.before = accepted;
    change.from_run = line.runs[reached - 1];
    change.run = line.runs[reached];
    change.leeway = 0;
  }
  return accepted;
}

std::size_t MetricHistory::end_of_level(const CommitSeries& line, const stats::Move& move) {
  return &move == &line.levels.moves.back() ? line.values.size() - 1 : (&move + 1)->from;
}

std::pair<Change, double> MetricHistory::describe_move(const CommitSeries& line, std::size_t index,
                                                       bool is_removed) const {
  const stats::Move& move = line.levels.moves[index];
  Change change = between(line, move.before, move.after);
  change.kind = move.is_drift() ? ChangeKind::drift : ChangeKind::step;
  change.from_run = line.runs[move.from];
  change.run = line.runs[move.to];
  if (!move.is_drift()) change.leeway = std::max(move.to - move.earliest, move.latest - move.to);
  find_status(change, line, index);
  if (is_removed && change.status != ChangeStatus::recovered) change.status = ChangeStatus::removed;
  const double accepted = apply_acceptances(change, line, move);
  if (!change.is_unfixed_regression()) return {change, 0};
  const double worsening = (move.after > move.before ? 1 : -1) * (change.left - accepted);
  change.broken = broken_by(worsening, {accepted, change.unit});
  return {change, worsening};
}

std::string MetricHistory::broken_by(double worsening, const Reading& base) const {
  const Threshold* broken = decide(Estimate::point(worsening), base, limits_).broken;
  return broken != nullptr ? broken->text : "";
}

std::optional<Change> MetricHistory::provisional_step(const CommitSeries& line,
                                                      double alpha) const {
  const auto step = line.newest_step(alpha, std::max(smallest_, least_provisional_step));
  if (!step) return std::nullopt;
  Change change = between(line, step->before, step->after);
  change.from_run = line.runs[step->from];
  change.run = line.runs[step->to];
  change.status = ChangeStatus::provisional;
  for (const ReportAcceptance& acceptance : report_->acceptances) {
    if (line.point_at(acceptance.order) == step->to && covers(acceptance))
      change.reason = acceptance.reason;
  }
  return change;
}

bool MetricHistory::covers(const ReportAcceptance& acceptance) const {
  return acceptance.benchmarks.empty() ||
         any_glob_matches(acceptance.benchmarks, report_->benchmarks[benchmark_].identity);
}

double MetricHistory::sum_of(const std::vector<Worsening>& worsenings, const CommitSeries& line,
                             std::size_t run) const {
  double sum = 0;
  for (const Worsening& one : worsenings)
    sum += one.line == &line && one.run <= run ? one.amount : 0;
  const CommitSeries* former = predecessor(line, lines_);
  if (former == nullptr || !former->is_positive || !line.is_positive) return sum;
  const double scale = line.level(0) / former->level(former->moves_up_to(line.orders.front()));
  return sum + scale * sum_of(worsenings, *former, line.runs.front());
}

void MetricHistory::add_up(const std::vector<Worsening>& worsenings,
                           std::vector<Change>& changes) const {
  for (const Worsening& one : worsenings) {
    const double sum = sum_of(worsenings, *one.line, one.run);
    if (sum <= one.amount) continue;
    Change& change = changes[one.change];
    const double rise = change.after > change.before ? sum : -sum;
    const double base = change.left - rise;
    change.broken = broken_by(sum, {base, change.unit});
    if (base != 0) change.total = rise / std::abs(base);
  }
}

}  // namespace benched
