#include "benched/trend/build_report.h"

#include <algorithm>
#include <ranges>

#include "benched/model/build_measures.h"
#include "benched/os/git.h"
#include "benched/query/run_finder.h"
#include "benched/trend/builder.h"
#include "benched/trend/commit_order.h"
#include "benched/trend/report_read.h"
#include "pinned_pairs.h"
#include "report_filter.h"
#include "usual_pairs.h"

namespace benched {
namespace {

const ReportPreset& find_preset(const Config& config, const std::string& name) {
  if (const auto found = config.reports.find(name); found != config.reports.end())
    return found->second;
  Strings names;
  for (const auto& [known, preset] : config.reports) names.push_back(known);
  throw input_error("--preset: the config has no [reports.{}]{}", name,
                    names.empty() ? "" : "; it has " + join(names, ", "));
}

void apply_preset(const ReportPreset& preset, ReportRequest& request) {
  Strings& globs = request.filter.benchmarks.globs;
  if (globs.empty()) globs = preset.benchmarks;
  if (request.metrics.empty()) request.metrics = preset.metrics;
  if (!request.view) request.view = find_enum<View>(preset.view);
  // Any flag that chooses runs takes the place of the preset's choice.
  if (request.latest || request.latest_per_benchmark || !request.selectors.empty()) return;
  if (preset.latest > 0) request.latest = preset.latest;
  request.latest_per_benchmark = preset.latest_per_benchmark;
}

void check_combination(const ReportRequest& request) {
  if (request.latest_per_benchmark && (request.latest || !request.selectors.empty())) {
    throw input_error(
        "--latest-per-benchmark chooses the runs itself, so it cannot be combined with {}",
        request.latest ? "--latest" : "selectors");
  }
  if (request.relative && (request.input || !request.selectors.empty()))
    throw input_error(
        "--relative reads the pairs in the store, so it takes no selector and no --input");
  Filter of_runs = request.filter;
  of_runs.benchmarks = {};
  if (request.input && (request.latest || request.latest_per_benchmark ||
                        !request.selectors.empty() || !of_runs.is_empty())) {
    throw input_error(
        "the runs of {} are chosen already; selectors, run filters, latest and "
        "latest-per-benchmark need a results directory",
        *request.input);
  }
}

/// Without a repository that can be read, the dates give the order.
void order_runs(Report& report, const Config& config, Line line,
                const std::vector<RunHeader>& acceptances, Sink& sink) {
  std::optional<os::Repository> repository;
  try {
    if (std::ranges::any_of(report.runs,
                            [](const ReportRun& run) { return !run.revision.empty(); }))
      repository = os::Repository::discover(config.folder_of(config.subject));
  } catch (const Error& error) {
    sink.warn(fmt::format("{}; commits are ordered by date", error.what()));
  }
  order_by_commit(report, repository, line, acceptances);
}

std::string why_empty(const History& history, const ReportRequest& request) {
  const std::vector<StoreEntry>& entries = history.entries();
  if (entries.empty() || !request.filter.is_empty()) return history.advice();
  const auto is_ordinary = [](const StoreEntry& one) { return one.key.kind == RunKind::ordinary; };
  return request.relative || std::ranges::any_of(entries, is_ordinary)
             ? "no run has succeeded; `benched history` lists them"
             : "the store has only pairs from `ab`, which --relative reads";
}

/// Plugins have their say before the latest are chosen.
std::int64_t most_runs_to_read(const Config& config, const ReportRequest& request, Sink& sink) {
  return is_filtered_by_plugins(config, request, sink) ? INT64_MAX
                                                       : request.latest.value_or(INT64_MAX);
}

Strings named_measures(const Config& config, const ReportRequest& request) {
  Strings measures = request.gated_measures;
  for (const std::string& text : request.metrics)
    measures.push_back(parse_metric(text, catalog_of(config)).measure);
  return measures;
}

BuiltReport from_selectors(const Config& config, const ReportRequest& request, Sink& sink) {
  std::vector<Run> runs;
  BuiltReport built;
  for (const std::string& selector : request.selectors) {
    Run run = find_run(config, selector, request.filter, sink);
    const auto id_of = [](const Run& one) { return one.header.run_id; };
    if (std::ranges::count(runs, run.header.run_id, id_of) > 0) continue;
    if (run.header.status != RunStatus::success && request.filter.statuses.empty()) {
      built.problems.emplace_back(
          ErrorKind::benchmark,
          fmt::format("run {} did not succeed: {}; `--status {}` takes it as it is",
                      run.header.title(), failure_summary(run), name_of(run.header.status)));
    }
    runs.push_back(std::move(run));
  }
  std::ranges::stable_sort(runs, {}, [](const Run& run) { return run.header.order_time(); });
  ReportBuilder builder(catalog_of(config));
  for (Run& run : std::views::reverse(runs)) {
    add_build_measurements(run, named_measures(config, request));
    builder.add(run, points_of(run));
  }
  built.report = std::move(builder).finish();
  filter_by_plugins(built.report, config, request, sink);
  order_runs(built.report, config, Line::all, {}, sink);
  keep_latest(built.report, request);
  return built;
}

BuiltReport from_history(const Config& config, const ReportRequest& request, const Inspect& inspect,
                         Sink& sink) {
  Filter filter = request.filter;
  if (filter.statuses.empty()) filter.statuses = {RunStatus::success};
  RunReader reader(config);
  // The base of a pair need have no branch, so only head is filtered.
  History history(config, reader,
                  request.relative ? Filter{.statuses = filter.statuses,
                                            .since = filter.since,
                                            .benchmarks = filter.benchmarks}
                                   : filter,
                  sink);
  std::int64_t most_runs = most_runs_to_read(config, request, sink);
  ReportBuilder builder(catalog_of(config));
  const auto take = [&](const Run& run, std::span<const Point> points) {
    // Another tool may have measured its commits in any order.
    if (run.header.origin == Origin::imported && !run.header.code().revision.empty())
      most_runs = INT64_MAX;
    builder.add(run, points);
    return std::cmp_less(builder.run_count(), most_runs);
  };
  const Strings named = named_measures(config, request);
  BuiltReport built;
  std::string pinned;
  if (request.relative) {
    PinnedPairs pairs(history, filter, request.pinned, config, sink);
    built.problems = pairs.each_ratio([&](const Run& run) { return take(run, points_of(run)); });
    built.newer_failure = pairs.newer_failure();
    built.newer_pairs = pairs.newer_others();
    pinned = pairs.title();
  } else {
    built.problems = history.newest_ordinary_runs(most_runs, [&](Run& run) {
      add_build_measurements(run, named);
      return [&take, points = points_of(run)](const Run& same) { return take(same, points); };
    });
  }
  if (builder.run_count() == 0 && (!request.relative || !pinned.empty()))
    sink.warn("the report is empty: " + why_empty(history, request));
  if (request.filter.is_empty() && most_runs == INT64_MAX && !request.relative &&
      builder.run_count() > 0)
    reader.aliases().warn_of_unused(sink);
  built.report = std::move(builder).finish();
  filter_by_plugins(built.report, config, request, sink);
  if (!pinned.empty()) built.report.title += ", relative to " + pinned;
  order_runs(built.report, config, filter.branches.empty() ? Line::through_head : Line::longest,
             history.headers_of(RunKind::accepted, built.problems), sink);
  keep_latest(built.report, request);
  if (!request.relative) {
    built.report.bridges = find_bridges(history, built.report);
    find_usual_pairs(built.report, history.with(request.filter));
  }
  if (inspect) inspect(history, built.report);
  return built;
}

BuiltReport from_file(const std::string& file, const Selection& wanted, Sink& sink) {
  Report report = read_report(file);
  std::erase_if(report.benchmarks,
                [&](const ReportBenchmark& one) { return !wanted.includes(one.identity); });
  drop_unused(report);
  if (report.benchmarks.empty() && !wanted.takes_everything())
    sink.warn(fmt::format("the report is empty: no benchmark in {} matches the filters", file));
  return {std::move(report)};
}

void check_metrics(const Report& report) {
  Strings known;
  for (const auto& [name, aggregate] : report.measures) known.push_back(name);
  for (const std::string& text : report.metrics) require_measure(report.metric(text), known);
}

}  // namespace

BuiltReport build_report(const Config& config, ReportRequest request, Sink& sink,
                         const Inspect& inspect) {
  if (request.preset) apply_preset(find_preset(config, *request.preset), request);
  check_combination(request);
  BuiltReport built;
  if (request.input) {
    built = from_file(*request.input, request.filter.benchmarks, sink);
    filter_by_plugins(built.report, config, request, sink);
  } else if (request.selectors.empty()) {
    built = from_history(config, request, inspect, sink);
  } else {
    built = from_selectors(config, request, sink);
  }
  Report& report = built.report;
  // Most imported formats name no repository.
  for (ReportRun& run : report.runs) {
    if (run.commit_url.empty()) run.commit_url = commit_url_of(config.subject.repository);
  }
  if (!request.metrics.empty()) report.metrics = request.metrics;
  report.is_narrowed = !request.filter.benchmarks.takes_everything();
  report.view = request.view.value_or(report.view);
  check_metrics(report);
  std::vector<Measurement> shown;
  shown.reserve(report.benchmarks.size());
  for (const ReportBenchmark& benchmark : report.benchmarks) shown.push_back(benchmark.identity);
  if (!shown.empty()) warn_of_idle_globs(request.filter.benchmarks, shown, sink);
  return built;
}

}  // namespace benched
