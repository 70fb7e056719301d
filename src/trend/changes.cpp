#include "benched/trend/changes.h"

#include <algorithm>

#include "benched/analysis/verdict.h"
#include "benched/base/read_ahead.h"
#include "environment_switches.h"

namespace benched {
namespace {

/// Unless a threshold is lower. Two builds of equal code can differ by as much.
constexpr double smallest_step = 0.01;

/// Levels that are fewer standard errors apart count as the same.
constexpr double distinct_errors = 3;

/// In standard deviations, how far one point may lie from its level.
constexpr double point_reach = 4;

/// One metric of one benchmark, in all its contexts.
class MetricHistory {
 public:
  MetricHistory(const Report& report, std::size_t benchmark, Metric metric,
                std::vector<Threshold> limits)
      : report_(&report),
        benchmark_(benchmark),
        metric_(std::move(metric)),
        limits_(std::move(limits)) {
    for (const Series& series : report.benchmarks[benchmark].series) {
      if (series.measure != metric_.measure) continue;
      CommitSeries line(report, series, metric_.statistic);
      if (line.values.empty()) continue;
      if (is_gated() && !series.better_of(metric_.statistic)) throw unknown_direction(metric_);
      for (const Threshold& limit : limits_) {
        const double most = std::ranges::max(line.values);
        const double allowed = limit.allowance({most, series.unit_of(metric_.statistic)});
        if (most != 0) smallest_ = std::min(smallest_, allowed / std::abs(most));
      }
      lines_.push_back(std::move(line));
    }
  }

  [[nodiscard]] std::size_t benchmark() const { return benchmark_; }
  [[nodiscard]] const Metric& metric() const { return metric_; }
  [[nodiscard]] bool is_gated() const { return !limits_.empty(); }
  [[nodiscard]] const std::vector<CommitSeries>& lines() const { return lines_; }

  std::vector<Change> changes(double alpha, bool is_removed) {
    for (CommitSeries& line : lines_) line.find_levels(alpha, smallest_);
    add_steps_at_switches(lines_);
    std::vector<Change> found;
    for (const CommitSeries& line : lines_) {
      if (auto change = new_environment(line)) found.push_back(std::move(*change));
      for (std::size_t i = 0; i < line.levels.moves.size(); ++i)
        found.push_back(describe_move(line, i, is_removed));
    }
    return found;
  }

  /// Once `changes` has found the levels.
  [[nodiscard]] Bound bound(const std::vector<Change>& changes) const {
    Bound most;
    for (const Change& change : changes) {
      if (change.is_unfixed_regression()) most.widen({std::abs(change.left / change.before - 1)});
    }
    for (const CommitSeries& line : lines_) {
      const double level = line.levels.last;
      if (!line.can_change() || level == 0) continue;
      const double sign = line.source->better_of(metric_.statistic) == Better::higher ? -1 : 1;
      const double reach =
          sign * (line.values.back() - level) + distinct_errors * line.noise_at(level);
      most.widen({reach / std::abs(level), line.source->unit_of(metric_.statistic) == "s"});
    }
    return most;
  }

 private:
  [[nodiscard]] Change between(const CommitSeries& line, double before, double after) const {
    const std::size_t context = line.source->context;
    return {.benchmark = benchmark_,
            .context = context,
            .from_context = context,
            .metric = metric_.name,
            .unit = line.source->unit_of(metric_.statistic),
            .verdict = trend_verdict(after - before, line.source->better_of(metric_.statistic)),
            .before = before,
            .after = after,
            .left = after};
  }

  [[nodiscard]] std::optional<Change> new_environment(const CommitSeries& line) const {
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

  [[nodiscard]] double tolerance(double level, double error) const {
    return std::max(smallest_ * std::abs(level), distinct_errors * error);
  }

  struct Level {
    double value;
    double error;
  };

  /// From the level after that many moves on. The series that replaced this one carry on from where
  /// it ended, so that a recovery counts after a change of environment too.
  [[nodiscard]] std::vector<Level> levels_from(const CommitSeries& first, std::size_t moves) const {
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

  void find_status(Change& change, const CommitSeries& line, std::size_t move) const {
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

  /// The first point of a step that has risen, or fallen, as far as its new level.
  [[nodiscard]] std::size_t first_at_level(const CommitSeries& line,
                                           const stats::Move& move) const {
    const double sign = move.after > move.before ? 1 : -1;
    const double reach =
        std::max(smallest_ * std::abs(move.after), point_reach * line.noise_at(move.after));
    std::size_t point = move.to;
    while (point < end_of_level(line, move) && sign * (move.after - line.values[point]) > reach)
      ++point;
    return point;
  }

  /// The share of a move that accepting one of its points covers: what had happened by then.
  [[nodiscard]] double share_covered(const CommitSeries& line, const stats::Move& move,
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

  /// Returns the level up to which the move was accepted.
  double apply_acceptances(Change& change, const CommitSeries& line,
                           const stats::Move& move) const {
    double most = 0;
    const ReportAcceptance* widest = nullptr;
    for (const ReportAcceptance& acceptance : report_->acceptances) {
      const Strings& globs = acceptance.benchmarks;
      const double share = share_covered(
          line, move,
          std::ranges::lower_bound(line.orders, acceptance.order) - line.orders.begin());
      if (share > most &&
          (globs.empty() || any_glob_matches(globs, report_->benchmarks[benchmark_].identity)))
        std::tie(most, widest) = std::pair(share, &acceptance);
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

  /// The last point of the level that a move leads to. Where a drift ends is never sharp.
  static std::size_t end_of_level(const CommitSeries& line, const stats::Move& move) {
    return &move == &line.levels.moves.back() ? line.values.size() - 1 : (&move + 1)->from;
  }

  [[nodiscard]] Change describe_move(const CommitSeries& line, std::size_t index,
                                     bool is_removed) const {
    const stats::Move& move = line.levels.moves[index];
    Change change = between(line, move.before, move.after);
    change.kind = move.is_drift() ? ChangeKind::drift : ChangeKind::step;
    change.from_run = line.runs[move.from];
    change.run = line.runs[move.to];
    if (!move.is_drift()) change.leeway = std::max(move.to - move.earliest, move.latest - move.to);
    find_status(change, line, index);
    if (is_removed && change.status != ChangeStatus::recovered)
      change.status = ChangeStatus::removed;
    const double accepted = apply_acceptances(change, line, move);
    if (!change.is_unfixed_regression()) return change;
    const double worsening = (move.after > move.before ? 1 : -1) * (change.left - accepted);
    const Decision decision = decide(Estimate::point(worsening), {accepted, change.unit}, limits_);
    if (decision.broken != nullptr) change.broken = decision.broken->text;
    return change;
  }

  const Report* report_;
  std::size_t benchmark_;
  Metric metric_;
  std::vector<Threshold> limits_;
  double smallest_ = smallest_step;
  std::vector<CommitSeries> lines_;
};

/// For each benchmark, whether a later commit had all of its executable measured, without it.
std::vector<bool> find_removed(const Report& report) {
  std::vector<std::uint32_t> last_seen;
  std::map<std::pair<std::string, std::size_t>, std::uint32_t> last_whole;
  for (const ReportBenchmark& benchmark : report.benchmarks) {
    std::uint32_t& seen = last_seen.emplace_back();
    for (const Series& series : benchmark.series) {
      std::uint32_t& whole = last_whole[{benchmark.identity.group, series.context}];
      for (const Point& point : series.points) {
        const ReportRun& run = report.runs[point.run];
        seen = std::max(seen, run.order.value_or(0));
        if (!run.partial) whole = std::max(whole, run.order.value_or(0));
      }
    }
  }
  std::vector<bool> removed;
  for (const ReportBenchmark& benchmark : report.benchmarks) {
    // A run or two without it may be an accident, which must not excuse a regression.
    const std::uint32_t gone_by = last_seen[removed.size()] + stats::shortest_level;
    removed.push_back(std::ranges::any_of(benchmark.series, [&](const Series& series) {
      return last_whole.at({benchmark.identity.group, series.context}) >= gone_by;
    }));
  }
  return removed;
}

std::vector<MetricHistory> histories_of(const Report& report, const Policy& policy) {
  std::vector<MetricHistory> histories;
  for (std::size_t i = 0; i < report.benchmarks.size(); ++i) {
    const Measurement benchmark = report.benchmarks[i].outline();
    for (const Metric& metric : policy.metrics_for(benchmark)) {
      histories.emplace_back(report, i, metric,
                             policy.gates(benchmark, metric) ? policy.limits_for(benchmark, metric)
                                                             : std::vector<Threshold>());
    }
  }
  return histories;
}

}  // namespace

std::optional<double> Change::ratio() const {
  return before == 0 ? std::nullopt : std::optional(after / before);
}

bool Change::is_unfixed_regression() const {
  return verdict == TrendVerdict::regressed && kind != ChangeKind::environment &&
         status <= ChangeStatus::partly_recovered && !reason;
}

Findings find_changes(const Report& report, const Policy& policy) {
  std::vector<MetricHistory> histories = histories_of(report, policy);
  Findings findings;
  const std::vector<bool> removed = find_removed(report);
  for (const MetricHistory& history : histories) {
    for (const CommitSeries& line : history.lines()) {
      ++(line.can_change() ? findings.series : findings.short_series);
      if (!history.is_gated()) continue;
      auto& last = findings.last_judged[history.metric().name];
      if (!line.can_change()) continue;
      if (!removed[history.benchmark()]) findings.judged.insert(history.benchmark());
      last = std::max(last, std::optional(line.orders.back()));
    }
  }
  for (const MetricHistory& history : histories) {
    const std::size_t index = history.benchmark();
    if (history.is_gated() && !removed[index] && !findings.judged.contains(index))
      findings.unjudged.insert(index);
  }
  const double alpha =
      (1 - policy.confidence) / static_cast<double>(std::max<std::size_t>(findings.series, 1));

  ReadAhead<std::vector<Change>> found(histories.size(), [&](std::size_t i) {
    return histories[i].changes(alpha, removed[histories[i].benchmark()]);
  });
  for (const MetricHistory& history : histories) {
    std::vector<Change> changes = found.next();
    if (history.is_gated() && !removed[history.benchmark()])
      findings.bound.widen(history.bound(changes));
    std::ranges::move(changes, std::back_inserter(findings.changes));
  }
  std::ranges::stable_sort(findings.changes, std::greater(), &Change::size);
  return findings;
}

Findings find_changes(const Report& report, const Metric& metric) {
  return find_changes(report, Policy{.metrics = {metric}, .confidence = usual_change_confidence});
}

}  // namespace benched
