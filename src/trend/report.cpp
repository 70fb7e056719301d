#include "benched/trend/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "benched/base/hash.h"
#include "benched/base/units.h"

namespace benched {
namespace {

/// Returns the new index of each item.
template <class Item>
std::vector<std::uint32_t> keep_only(std::vector<Item>& items,
                                     const std::vector<std::uint32_t>& indexes) {
  std::vector<std::uint32_t> places(items.size(), no_place);
  std::vector<Item> kept;
  kept.reserve(indexes.size());
  for (const std::uint32_t index : indexes) {
    places[index] = static_cast<std::uint32_t>(kept.size());
    kept.push_back(std::move(items[index]));
  }
  items = std::move(kept);
  return places;
}

void renumber(ReportBenchmark& benchmark, const std::vector<std::uint32_t>& places) {
  for (std::vector<std::uint32_t>* runs :
       {&benchmark.skipped, &benchmark.absent, &benchmark.absent_by_name}) {
    for (std::uint32_t& run : *runs) run = places[run];
    std::erase(*runs, no_place);
    std::ranges::sort(*runs);
  }
  for (const auto& [run, number] : std::exchange(benchmark.work, {})) {
    if (places[run] != no_place) benchmark.work[places[run]] = number;
  }
}

std::vector<std::uint32_t> indexes_of(const std::vector<bool>& used) {
  std::vector<std::uint32_t> indexes;
  for (std::uint32_t i = 0; i < used.size(); ++i) {
    if (used[i]) indexes.push_back(i);
  }
  return indexes;
}

}  // namespace

std::string ReportRun::caption() const {
  const std::string commit = revision.empty() ? "" : place() + (dirty ? "+dirty" : "");
  return join_known({short_hash(id), date == Timestamp{} ? "" : format_minute(date),
                     join_known({branch, commit}, "@"), quick ? "(quick)" : "",
                     status == RunStatus::success ? "" : "(" + name_of(status) + ")"},
                    " ");
}

std::string ReportRun::place() const {
  return revision.empty() ? short_hash(id) : short_revision(revision);
}

std::string Series::unit_of(Statistic statistic) const {
  if (statistic != Statistic::ops) return unit;
  return is_time(unit) ? "ops/s" : "";
}

std::optional<Better> Series::better_of(Statistic statistic) const {
  return statistic == Statistic::ops ? Better::higher : better;
}

std::string ReportBenchmark::family_id() const {
  return identity.group.empty() ? identity.family : identity.group + "::" + identity.family;
}

std::string ReportBenchmark::label_text() const {
  if (!former_label) return identity.label;
  return join_known(
      {identity.label, fmt::format("(the label was '{}' before {})", *former_label, label_since)},
      " ");
}

Measurement ReportBenchmark::outline() const {
  Measurement benchmark = identity;
  for (const Series& one : series) benchmark.measures[one.measure] = {one.unit, one.better};
  return benchmark;
}

Metric Report::metric(const std::string& text) const {
  MeasureCatalog catalog;
  for (const auto& [name, aggregate] : measures) catalog[name].aggregate = aggregate;
  return catalog.contains(text) ? metric_of(text, catalog) : parse_metric(text, catalog);
}

Metric Report::opening_metric() const {
  if (!metrics.empty()) return metric(metrics.front());
  if (measures.empty() || measures.contains(time_measure)) return metric(time_measure);
  std::map<std::string, std::size_t> counts;
  for (const ReportBenchmark& benchmark : benchmarks) {
    for (const Series& series : benchmark.series) ++counts[series.measure];
  }
  return metric(std::ranges::max_element(counts, {}, &decltype(counts)::value_type::second)->first);
}

std::vector<Point> Report::trend(const Series& series, Statistic statistic,
                                 std::size_t most) const {
  // By preference.
  std::array<std::vector<Point>, 4> kinds;
  for (std::size_t i = series.points.size(); i-- > 0 && kinds.front().size() < most;) {
    const ReportRun& run = runs[series.points.runs()[i]];
    std::vector<Point>& kind = kinds.at((run.is_aside ? 2 : 0) + (run.quick ? 1 : 0));
    if (kind.size() < most && std::isfinite(series.points.value(i, statistic)))
      kind.push_back(series.points[i]);
  }
  for (const std::vector<Point>& kind : kinds) {
    if (!kind.empty()) return {kind.rbegin(), kind.rend()};
  }
  return {};
}

std::vector<std::vector<std::size_t>> Report::contexts_of_runs() const {
  std::vector<std::vector<std::size_t>> found(runs.size());
  for (const ReportBenchmark& benchmark : benchmarks) {
    for (const Series& series : benchmark.series) {
      for (const std::uint32_t run : series.points.runs()) add_once(found[run], series.context);
    }
  }
  return found;
}

std::optional<Fit> Report::newest_fit(const Series& series) const {
  if (series.fits.empty()) return std::nullopt;
  return std::ranges::max(series.fits, {}, [&](const Fit& fit) {
    return std::tuple(!runs[fit.run].is_aside, !runs[fit.run].quick, fit.run);
  });
}

std::optional<std::size_t> Report::run_at(std::uint32_t order) const {
  std::optional<std::size_t> found;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    if (runs[i].order >= order && (!found || runs[i].order < runs[*found].order)) found = i;
  }
  return found;
}

std::string Report::summary() const {
  Strings parts{count_of(benchmarks.size(), "benchmark"), count_of(runs.size(), "run")};
  if (!runs.empty() && runs.front().date != Timestamp{}) {
    const auto [oldest, newest] = std::ranges::minmax_element(runs, {}, &ReportRun::date);
    const std::string first = format_minute(oldest->date).substr(0, 10);
    const std::string last = format_minute(newest->date).substr(0, 10);
    parts.push_back(first == last ? first : first + " to " + last);
  }
  const auto is_synthetic = [](const ReportRun& run) {
    return contains(run.labels, Labels::value_type("synthetic", "true"));
  };
  if (std::ranges::any_of(runs, is_synthetic)) parts.emplace_back("synthetic data");
  return join(parts, ", ");
}

void rearrange_runs(Report& report, const std::vector<std::uint32_t>& runs) {
  if (runs.size() == report.runs.size() && std::ranges::is_sorted(runs)) return;
  const std::vector<std::uint32_t> places = keep_only(report.runs, runs);
  std::map<std::size_t, const Points*> last_in_context;
  for (ReportBenchmark& benchmark : report.benchmarks) {
    for (Series& series : benchmark.series) {
      series.points.renumber(places);
      for (Fit& fit : series.fits) fit.run = places[fit.run];
      std::erase_if(series.fits, [](const Fit& fit) { return fit.run == no_place; });
      if (const Points* last = std::exchange(last_in_context[series.context], &series.points))
        series.points.share_runs(*last);
    }
    renumber(benchmark, places);
  }
}

void drop_unused(Report& report) {
  std::vector<bool> used_runs(report.runs.size());
  std::vector<bool> used_contexts(report.contexts.size());
  std::set<std::string> used_measures;
  for (ReportBenchmark& benchmark : report.benchmarks) {
    std::erase_if(benchmark.series, [](const Series& series) { return series.points.empty(); });
    for (const Series& series : benchmark.series) {
      used_contexts[series.context] = true;
      used_measures.insert(series.measure);
      for (const std::uint32_t run : series.points.runs()) used_runs[run] = true;
    }
  }
  std::erase_if(report.benchmarks, [](const ReportBenchmark& one) { return one.series.empty(); });
  std::erase_if(report.measures,
                [&](const auto& entry) { return !used_measures.contains(entry.first); });
  rearrange_runs(report, indexes_of(used_runs));
  const auto context_places = keep_only(report.contexts, indexes_of(used_contexts));
  for (ReportBenchmark& benchmark : report.benchmarks) {
    for (Series& series : benchmark.series) series.context = context_places[series.context];
  }
}

}  // namespace benched
