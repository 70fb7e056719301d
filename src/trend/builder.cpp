#include "benched/trend/builder.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "benched/analysis/comparison.h"
#include "benched/base/hash.h"
#include "benched/model/comparability.h"
#include "benched/os/secrets.h"
#include "benched/stats/summary.h"

namespace benched {
namespace {

ReportRun describe(const Run& run) {
  const RunHeader& header = run.header;
  const Identity& code = header.code();
  Labels labels = header.subject.labels;
  labels.insert(header.suite.labels.begin(), header.suite.labels.end());
  const std::string imported_suite = header.origin == Origin::imported ? header.suite.name : "";
  return {.id = header.run_id,
          .date = header.order_time(),
          .status = header.status,
          .quick = header.mode.quick,
          .version = code.version,
          .revision = code.revision,
          .branch = code.branch.empty() ? header.subject.branch : code.branch,
          .dirty = code.dirty.value_or(false),
          .commit_subject = code.commit_subject,
          .commit_url = commit_url_of(code.repository),
          .labels = std::move(labels),
          .partial = header.is_partial(),
          .benchmark_count = static_cast<std::uint32_t>(
              std::ranges::count(run.measurements, false, &Measurement::is_of_build)),
          .sources = short_hash(code.digest_with_untracked.empty() ? code.source_digest
                                                                   : code.digest_with_untracked),
          .lone_suite = header.environment.executables.size() == 1 ? std::optional(imported_suite)
                                                                   : std::nullopt,
          .commit_date = code.commit_date,
          .accepts = code.accepts};
}

/// `samples` is only room to work in.
[[gnu::flatten]] Point point_of(const Measure& measure, std::vector<double>& samples) {
  const auto stat = [&](std::string_view name, double otherwise) {
    return measure.stats.find(name).value_or(otherwise);
  };
  samples = measure.samples;
  std::erase_if(samples, [](double sample) { return !std::isfinite(sample); });
  const double lone = stat(lone_value, NAN);
  // Named one by one, since text of a known length is compared without a call.
  Point point{.samples = static_cast<std::uint32_t>(samples.size()),
              .statistics = {stat("median", lone), stat("mean", lone), stat("min", lone),
                             stat("max", lone), stat("p95", lone)}};
  if (samples.size() > 1) {
    if (std::ranges::min(samples) > 0) {
      for (double& sample : samples) sample = std::log(sample);
    }
    point.scatter = stats::standard_deviation(samples);
  } else if (measure.bounds) {
    point.low = measure.bounds->lower.value_or(NAN);
    point.high = measure.bounds->upper.value_or(NAN);
  } else if (!measure.stats.contains("min")) {
    point.low = point.value(Statistic::mean) - stat("stddev", NAN);
    point.high = point.value(Statistic::mean) + stat("stddev", NAN);
  }
  return point;
}

std::optional<Fit> fit_of(const Measurement& measurement, const std::string& measure,
                          std::uint32_t run) {
  if (!measurement.complexity || (measure != time_measure && measure != cpu_time_measure))
    return std::nullopt;
  const Complexity& fit = *measurement.complexity;
  return Fit{fit.big_o, measure == time_measure ? fit.real_coefficient : fit.cpu_coefficient,
             fit.rms, run};
}

auto find_series(std::vector<Series>& all, std::size_t context, const std::string& measure,
                 const std::string& unit) {
  return std::ranges::find_if(all, [&](const Series& one) {
    return one.context == context && one.measure == measure && one.unit == unit;
  });
}

void gather_families(std::vector<ReportBenchmark>& benchmarks) {
  std::unordered_map<std::string, std::size_t> places;
  for (const ReportBenchmark& one : benchmarks) places.emplace(one.family_id(), places.size());
  std::ranges::stable_sort(benchmarks, {},
                           [&](const ReportBenchmark& one) { return places.at(one.family_id()); });
}

/// By label, so that their order does not depend on which machine ran last.
void sort_contexts(Report& report) {
  const std::vector<Context> unsorted = report.contexts;
  std::ranges::sort(report.contexts, {}, &Context::label);
  for (ReportBenchmark& benchmark : report.benchmarks) {
    for (Series& series : benchmark.series) {
      series.context = std::ranges::lower_bound(report.contexts, unsorted[series.context].label, {},
                                                &Context::label) -
                       report.contexts.begin();
    }
    std::ranges::stable_sort(benchmark.series, {}, [](const Series& series) {
      return std::tie(series.measure, series.context);
    });
  }
}

}  // namespace

std::vector<Point> points_of(const Run& run) {
  std::vector<Point> points;
  std::vector<double> samples;
  for (const Measurement& measurement : run.measurements) {
    if (!measurement.ok()) continue;
    for (const auto& [name, measure] : measurement.measures)
      points.push_back(point_of(measure, samples));
  }
  return points;
}

ReportBenchmark& ReportBuilder::benchmark_of(const Measurement& measurement,
                                             const auto& context_of) {
  const auto [place, is_new] = benchmarks_.try_emplace(measurement.id, report_.benchmarks.size());
  if (is_new) {
    report_.benchmarks.push_back({{.id = measurement.id,
                                   .name = measurement.name,
                                   .family = measurement.family,
                                   .group = measurement.group,
                                   .parameters = measurement.parameters,
                                   .label = measurement.label,
                                   .exempt = measurement.exempt,
                                   .is_of_build = measurement.is_of_build,
                                   .former_names = measurement.former_names}});
    report_.benchmarks.back().identity.uncounted = measurement.uncounted;
  }
  ReportBenchmark& benchmark = report_.benchmarks[place->second];
  if (!benchmark.former_label && measurement.label != benchmark.identity.label &&
      benchmark.series.front().context == context_of(measurement.measures.begin()->second)) {
    benchmark.former_label = measurement.label;
    benchmark.label_since = report_.runs[benchmark.series.front().points.runs().back()].place();
  }
  return benchmark;
}

void ReportBuilder::add_result(const Measurement& measurement, std::span<const Point> points,
                               const auto& context_of, const RunHeader& run) {
  ReportBenchmark& benchmark = benchmark_of(measurement, context_of);
  std::vector<Series>& all = benchmark.series;
  const auto index = static_cast<std::uint32_t>(report_.runs.size());
  work_.resize(report_.benchmarks.size());
  if (const auto work = work_of(run, measurement))
    work_[&benchmark - report_.benchmarks.data()].emplace_back(*work, index);
  auto next_point = points.begin();
  for (const auto& [name, measure] : measurement.measures) {
    const std::size_t context = context_of(measure);
    auto series = find_series(all, context, name, measure.unit);
    if (series == all.end()) {
      series = all.insert(all.end(), {context, name, measure.unit, measure.better});
      series->is_exact = true;
      report_.measures.emplace(name, metric_of(name, catalog_).statistic);
    }
    if (auto fit = fit_of(measurement, name, index)) series->fits.push_back(std::move(*fit));
    series->is_exact &= measure.counted == Counted::exact;
    Point point = *next_point++;
    point.run = index;
    series->points.push_back(point);
  }
  if (!rechecked_.empty()) judge_rechecks(measurement, context_of, run.run_id);
  for (const Recheck& recheck : measurement.rechecks)
    rechecked_.emplace(std::pair(measurement.id, recheck.against),
                       std::pair(run.run_id, measurement));
}

void ReportBuilder::judge_rechecks(const Measurement& base, const auto& context_of,
                                   const std::string& base_id) {
  while (const auto waiting = rechecked_.extract({base.id, base_id})) {
    const auto& [head_id, head] = waiting.mapped();
    for (const auto& [name, measure] : base.measures) {
      const auto row = judge_rechecked(base, head, metric_of(name, catalog_), base_id);
      if (!row) continue;
      const Interval interval = row->interval.value_or(Interval{NAN, NAN});
      find_series(report_.benchmarks[benchmarks_.at(base.id)].series, context_of(measure), name,
                  measure.unit)
          ->rechecks.push_back({head_id, base_id, row->verdict, row->ratio.value_or(NAN),
                                interval.low, interval.high, row->evidence == Evidence::repeats});
    }
  }
}

void ReportBuilder::add(const Run& run, std::span<const Point> points) {
  if (points.empty()) return;
  const RunHeader& header = run.header;
  std::map<std::pair<const Machine*, const Executable*>, std::size_t> contexts;
  for (const Measurement& measurement : run.measurements) {
    if (!measurement.ok())
      skipped_[measurement.id].push_back(static_cast<std::uint32_t>(report_.runs.size()));
    if (!measurement.ok() || measurement.measures.empty()) continue;
    const Executable* executable = header.executable_of(measurement);
    const Machine* own_machine = &header.machine_of(measurement);
    const bool has_platform = executable != nullptr && !executable->count_platform.empty();
    const auto context_of = [&](const Measure& measure) {
      const Machine* machine = measure.counted && has_platform ? nullptr : own_machine;
      const auto [context, is_new] = contexts.try_emplace({machine, executable});
      if (is_new) context->second = contexts_.index_of(header, machine, executable);
      return context->second;
    };
    add_result(measurement, points, context_of, header);
    points = points.subspan(measurement.measures.size());
  }
  if (header.is_partial()) partial_runs_[static_cast<std::uint32_t>(report_.runs.size())] = header;
  report_.runs.push_back(describe(run));
  if (report_.title.empty() && !header.subject.name.empty())
    report_.title = header.subject.name + " benchmarks";
}

void ReportBuilder::note_absences() {
  for (ReportBenchmark& benchmark :
       partial_runs_.empty() ? std::span<ReportBenchmark>() : report_.benchmarks) {
    for (const auto& [run, header] : partial_runs_) {
      const auto has_it = [index = run](const Series& series) {
        return std::ranges::binary_search(series.points.runs(), index);
      };
      if (std::ranges::any_of(benchmark.series, has_it)) continue;
      if (!header.left_out(benchmark.identity)) benchmark.absent.push_back(run);
      if (report_.runs[run].lone_suite &&
          !header.left_out(as_in_lone_executable(benchmark.identity, header)))
        benchmark.absent_by_name.push_back(run);
    }
  }
}

/// Only work that was done again gets a number.
void ReportBuilder::number_work() {
  for (std::size_t i = 0; i < work_.size(); ++i) {
    std::ranges::sort(work_[i]);
    std::map<std::uint32_t, std::uint32_t>& numbers = report_.benchmarks[i].work;
    for (std::size_t next = 1; next < work_[i].size(); ++next) {
      const auto [hash, run] = work_[i][next - 1];
      if (hash == work_[i][next].first)
        numbers[work_[i][next].second] = numbers.try_emplace(run, run + 1).first->second;
    }
  }
}

Report ReportBuilder::finish() && {
  note_absences();
  number_work();
  for (ReportBenchmark& benchmark : report_.benchmarks)
    benchmark.skipped = std::move(skipped_[benchmark.identity.id]);
  std::vector<std::uint32_t> oldest_first(report_.runs.size());
  std::iota(oldest_first.rbegin(), oldest_first.rend(), 0);
  rearrange_runs(report_, oldest_first);
  if (report_.title.empty()) report_.title = "Benchmarks";
  report_.contexts = contexts_.labelled();
  sort_contexts(report_);
  gather_families(report_.benchmarks);
  return std::move(report_);
}

std::string commit_url_of(const std::string& repository) {
  const std::size_t scheme = repository.find("://");
  std::string place =
      os::without_credentials(repository).substr(scheme == std::string::npos ? 0 : scheme + 3);
  if (!repository.starts_with("https://") && !repository.starts_with("http://")) {
    // git@host:path, or ssh://host:port/path, whose port is not the web server's.
    const bool is_url = repository.starts_with("ssh://") || repository.starts_with("git://");
    const std::size_t colon = place.find(':');
    const std::size_t slash = place.find('/');
    if (!is_url && (scheme != std::string::npos || colon >= slash)) return {};
    if (colon < slash) place.replace(colon, is_url ? slash - colon + 1 : 1, "/");
  }
  while (place.ends_with('/')) place.pop_back();
  if (place.ends_with(".git")) place.resize(place.size() - 4);
  return fmt::format("{}://{}/{}/", repository.starts_with("http://") ? "http" : "https", place,
                     place.starts_with("bitbucket.org/") ? "commits" : "commit");
}

}  // namespace benched
