#include "benched/trend/changes.h"

#include <algorithm>
#include <ranges>

#include "benched/base/read_ahead.h"
#include "benched/base/units.h"
#include "benched/trend/newest_runs.h"
#include "metric_history.h"
#include "pooling.h"
#include "slow_spells.h"

namespace benched {
namespace {

/// Shares of the allowance for a false finding. That of provisional ones comes on top.
constexpr double pooled_share = 0.7;
constexpr double provisional_share = 0.05;
/// A series that ended this many commits ago has no step that is still to be confirmed.
constexpr std::uint32_t provisional_commits = 20;

/// The rank of the newest commit among those runs.
std::uint32_t last_order(const Report& report, const std::vector<std::uint32_t>& runs,
                         bool must_be_whole = false) {
  for (const std::uint32_t index : std::views::reverse(runs)) {
    const ReportRun& run = report.runs[index];
    if (run.order && !(must_be_whole && run.partial)) return *run.order;
  }
  return 0;
}

/// Whether its newest commit skipped it.
bool is_skipped_now(const Report& report, const ReportBenchmark& benchmark) {
  return std::ranges::all_of(benchmark.series, [&](const Series& series) {
    return last_order(report, series.points.runs()) < last_order(report, benchmark.skipped);
  });
}

/// For each benchmark, whether a later commit had all of its executable measured, without it.
std::vector<bool> find_removed(const Report& report) {
  std::vector<std::uint32_t> last_seen;
  std::map<std::pair<std::string, std::size_t>, std::uint32_t> last_whole;
  for (const ReportBenchmark& benchmark : report.benchmarks) {
    std::uint32_t& seen = last_seen.emplace_back(last_order(report, benchmark.skipped));
    for (const Series& series : benchmark.series) {
      std::uint32_t& whole = last_whole[{benchmark.identity.group, series.context}];
      seen = std::max(seen, last_order(report, series.points.runs()));
      whole = std::max(whole, last_order(report, series.points.runs(), true));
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

std::set<std::size_t> leave_out_slow_runs(std::vector<MetricHistory>& histories,
                                          const Report& report) {
  std::map<std::string, Pool> metrics;
  for (MetricHistory& history : histories) {
    for (CommitSeries& line : history.lines()) {
      if (!line.source->is_exact) metrics[history.metric().name].push_back(&line);
    }
  }
  std::set<std::size_t> runs;
  for (const auto& [metric, lines] : metrics) runs.merge(leave_out_slow_spells(lines, report));
  return runs;
}

void count_judged(const std::vector<MetricHistory>& histories, const std::vector<bool>& removed,
                  const Report& report, Findings& findings) {
  for (const MetricHistory& history : histories) {
    for (const CommitSeries& line : history.lines()) {
      ++(line.can_change() ? findings.series : findings.short_series);
      if (line.can_change()) findings.searched.insert(history.benchmark());
      if (!history.is_gated()) continue;
      auto& last = findings.last_judged[history.metric().name];
      if (!line.can_change()) continue;
      if (!removed[history.benchmark()] &&
          !is_skipped_now(report, report.benchmarks[history.benchmark()]))
        findings.judged.insert(history.benchmark());
      last = std::max(last, std::optional(line.orders.back()));
    }
  }
  for (const MetricHistory& history : histories) {
    const std::size_t index = history.benchmark();
    if (history.is_gated() && !removed[index] && !findings.judged.contains(index))
      findings.unjudged.insert(index);
  }
}

void add_detectable_steps(const MetricHistory& history, double alpha, Findings& findings) {
  for (const CommitSeries& line : history.lines()) {
    if (!line.can_change() || !line.is_positive) continue;
    const double step = line.source->is_exact
                            ? 0
                            : stats::detectable_step(line.values.size(), line.levels.noise, alpha);
    findings.detectable.push_back(std::max(history.smallest(), std::expm1(step)));
  }
}

/// One metric of a family's benchmarks, and the sets of their series that may step together.
struct FamilyHistory {
  std::vector<MetricHistory*> members;
  std::vector<Pool> pools;

  /// Each benchmark in all its contexts, and last the whole family, which places a step best.
  void form_pools() {
    Pool whole;
    std::size_t benchmarks = 0;
    for (MetricHistory* member : members) {
      Pool own;
      for (CommitSeries& line : member->lines()) {
        if (line.can_change() && !line.source->is_exact && std::ranges::min(line.values) > 0)
          own.push_back(&line);
      }
      whole.insert(whole.end(), own.begin(), own.end());
      benchmarks += own.empty() ? 0 : 1;
      if (own.size() > 1) pools.push_back(std::move(own));
    }
    if (benchmarks > 1) pools.push_back(std::move(whole));
  }

  void find_levels(double series_alpha, double pool_alpha, const stats::SharedNoise& noise) const {
    double smallest = 1;
    for (MetricHistory* member : members) {
      for (CommitSeries& line : member->lines()) line.find_levels(series_alpha, member->smallest());
      smallest = std::min(smallest, member->smallest());
    }
    for (const Pool& pool : pools) add_shared_steps(pool, pool_alpha, smallest, noise);
  }
};

std::vector<FamilyHistory> families_of(std::vector<MetricHistory>& histories,
                                       const Report& report) {
  std::vector<FamilyHistory> families;
  std::map<std::pair<std::string, std::string>, std::size_t> places;
  for (MetricHistory& history : histories) {
    const auto [place, is_new] = places.try_emplace(
        {report.benchmarks[history.benchmark()].family_id(), history.metric().name},
        families.size());
    if (is_new) families.emplace_back();
    families[place->second].members.push_back(&history);
  }
  for (FamilyHistory& family : families) family.form_pools();
  return families;
}

}  // namespace

TrendVerdict trend_verdict(double change, std::optional<Better> better) {
  if (!better) return TrendVerdict::changed;
  return (change > 0) == (*better == Better::lower) ? TrendVerdict::regressed
                                                    : TrendVerdict::improved;
}

double size_of_change(double before, double after) {
  return before * after > 0 ? std::abs(std::log(after / before)) : stats::infinity;
}

std::string Change::failure() const {
  if (broken.empty()) return {};
  return "fails " + broken +
         (total ? fmt::format(" with earlier steps ({} in all)", format_change(*total)) : "");
}

std::optional<double> Change::ratio() const {
  return before == 0 ? std::nullopt : std::optional(after / before);
}

bool Change::is_unfixed_regression() const {
  return verdict == TrendVerdict::regressed && kind != ChangeKind::environment &&
         status <= ChangeStatus::partly_recovered && !reason;
}

Findings find_changes(const Report& report, const Policy& policy) {
  std::vector<MetricHistory> histories = histories_of(report, policy);
  Findings findings{.slow_runs = leave_out_slow_runs(histories, report)};
  const std::vector<bool> removed = find_removed(report);
  count_judged(histories, removed, report, findings);
  const std::vector<FamilyHistory> families = families_of(histories, report);
  std::vector<const Pool*> pools;
  for (const FamilyHistory& family : families) {
    for (const Pool& pool : family.pools) pools.push_back(&pool);
  }
  const stats::SharedNoise shared_noise = shared_noise_of(pools);
  const auto share_of = [&](double part, std::size_t count) {
    return part * (1 - policy.confidence) / static_cast<double>(std::max<std::size_t>(count, 1));
  };
  const double alpha = share_of(pools.empty() ? 1 : 1 - pooled_share, findings.series);
  const double provisional_alpha =
      share_of(provisional_share, findings.series + findings.short_series);
  const std::uint32_t settled =
      std::max(newest_order(report), provisional_commits) - provisional_commits;

  ReadAhead<const FamilyHistory*> searched(families.size(), [&](std::size_t i) {
    families[i].find_levels(alpha, share_of(pooled_share, pools.size()), shared_noise);
    return &families[i];
  });
  for (std::size_t i = 0; i < families.size(); ++i) {
    for (MetricHistory* history : searched.next()->members) {
      const bool is_removed = removed[history->benchmark()];
      std::vector<Change> changes = history->changes(provisional_alpha, settled, is_removed);
      if (history->is_gated() && !is_removed) findings.bound.widen(history->bound(changes));
      if (!is_removed) history->list_hidden_steps(changes, findings);
      std::ranges::move(changes, std::back_inserter(findings.changes));
      add_detectable_steps(*history, alpha, findings);
    }
  }
  // Sizes that print alike stay in the order of their commits.
  std::ranges::stable_sort(findings.changes, std::greater(),
                           [](const Change& one) { return std::round(one.size() * 1000); });
  return findings;
}

std::vector<std::vector<const Change*>> group_by_cause(const Report& report,
                                                       const std::vector<Change>& changes) {
  std::vector<std::vector<const Change*>> groups;
  std::map<std::string, std::size_t> places;
  for (const Change& one : changes) {
    const std::array causes{report.runs[one.run].order.value_or(0), 0U,
                            static_cast<std::uint32_t>(one.context)};
    const std::string key =
        fmt::format("{} {} {} {} {} {} {} {}", one.benchmark, one.metric, name_of(one.kind),
                    causes.at(static_cast<std::size_t>(one.kind)), name_of(one.verdict),
                    name_of(one.status), one.broken, one.reason.has_value());
    const auto [place, is_new] = places.try_emplace(key, groups.size());
    if (is_new) groups.emplace_back();
    groups[place->second].push_back(&one);
  }
  // The largest of several noisy sizes would overstate the change.
  for (auto& group : groups) std::swap(group.front(), group[(group.size() - 1) / 2]);
  return groups;
}

std::size_t count_unfixed_regressions(const Report& report, const std::vector<Change>& changes) {
  return std::ranges::count_if(group_by_cause(report, changes), [](const auto& group) {
    return group.front()->is_unfixed_regression();
  });
}

Findings find_changes(const Report& report, const Metric& metric) {
  return find_changes(report, Policy{.metrics = {metric}, .confidence = usual_change_confidence});
}

}  // namespace benched
