#include "benched/render/report_json.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "benched/base/hash.h"
#include "benched/base/read_ahead.h"
#include "benched/base/units.h"
#include "benched/model/json.h"
#include "benched/model/json_values.h"
#include "benched/trend/overview.h"
#include "benched/trend/report_read.h"
#include "series_json.h"

namespace benched {
namespace {

/// About 500 KB.
constexpr std::size_t most_points_unsplit = 4000;
/// About 100 KB.
constexpr std::size_t points_in_part = 1500;
/// Enough to judge the latest against the runs before it.
constexpr std::size_t points_in_recent_part = recent_values + 1;

std::string text_of(const Json& json) { return dump_json(json, Layout::one_line); }

void set_known(Json& object, const char* key, const std::string& text) {
  if (!text.empty()) object[key] = text;
}

Json benchmarks_json(const Report& report) {
  Json benchmarks = Json::array();
  for (const ReportBenchmark& benchmark : report.benchmarks) {
    const Measurement& identity = benchmark.identity;
    benchmarks.push_back({{"id", identity.id},
                          {"name", identity.name},
                          {"family", identity.family},
                          {"group", identity.group},
                          {"parameters", to_json(identity.parameters)}});
    set_known(benchmarks.back(), "label", identity.label);
    if (!benchmark.skipped.empty()) benchmarks.back()["skipped"] = benchmark.skipped;
    if (!benchmark.absent.empty()) benchmarks.back()["absent"] = benchmark.absent;
    if (!benchmark.absent_by_name.empty())
      benchmarks.back()["absent_by_name"] = benchmark.absent_by_name;
    if (const auto& former = benchmark.former_label)
      benchmarks.back().update({{"former_label", *former}, {"label_since", benchmark.label_since}});
  }
  return benchmarks;
}

using RunIndexes = std::unordered_map<std::string, std::size_t>;

Json run_json(const ReportRun& run, std::size_t index, const std::vector<std::size_t>& contexts,
              const std::string& usual_commit_url, const RunIndexes& indexes) {
  Json json{{"id", run.id}, {"date", replace_all(format_timestamp(run.date), ".000000", "")}};
  json["contexts"] = contexts;
  if (run.status != RunStatus::success) json["status"] = name_of(run.status);
  if (run.quick) json["quick"] = true;
  set_known(json, "version", run.version);
  set_known(json, "revision", run.revision);
  set_known(json, "branch", run.branch);
  if (run.dirty) json["dirty"] = true;
  set_known(json, "commit_subject", run.commit_subject);
  if (run.commit_url != usual_commit_url) json["commit_url"] = run.commit_url;
  if (run.partial) json["partial"] = true;
  if (run.order != index) json["order"] = or_null(run.order);
  if (run.is_aside) json["aside"] = true;
  if (run.benchmark_count > 0) json["benchmarks"] = run.benchmark_count;
  set_known(json, "sources", run.sources);
  if (run.lone_suite) json["lone_suite"] = *run.lone_suite;
  if (run.parents) json["parents"] = Json::array();
  for (const std::string& id : run.parents.value_or(Strings())) {
    if (indexes.contains(id)) json["parents"].push_back(indexes.at(id));
  }
  if (!run.labels.empty()) json["labels"] = run.labels;
  return json;
}

Json overview_rows_json(const std::vector<OverviewRow>& rows, const std::string& usual_unit,
                        Digits digits) {
  constexpr std::string_view levels = "0123456789abcdefghijklmnopqrstuvwxyz";
  Json items = Json::array();
  for (const OverviewRow& row : rows) {
    std::string shape;
    for (const double height : row.shape)
      shape += levels[std::clamp(std::lround(height * 35), 0L, 35L)];
    Json json{{"benchmark", row.benchmark},
              {"context", row.context},
              {"run", row.run},
              {"verdict", name_of(row.verdict)},
              {"shape", shape}};
    if (row.is_provisional) json["provisional"] = true;
    if (row.is_too_short) json["too_short"] = true;
    if (row.unit != usual_unit) json["unit"] = row.unit;
    if (digits == Digits::all) json["text"] = format_quantity(row.value, row.unit);
    json["value"] = number_json(row.value, digits);
    if (const auto& before = row.before) json["before"] = number_json(*before, digits);
    items.push_back(std::move(json));
  }
  return items;
}

Json findings_json(const std::vector<Change>& findings, const std::string& usual_unit,
                   Digits digits) {
  Json items = Json::array();
  for (const Change& change : findings) {
    Json json{{"benchmark", change.benchmark},   {"context", change.context},
              {"from_run", change.from_run},     {"run", change.run},
              {"kind", name_of(change.kind)},    {"verdict", name_of(change.verdict)},
              {"status", name_of(change.status)}};
    if (change.unit != usual_unit) json["unit"] = change.unit;
    if (change.reason) json["reason"] = *change.reason;
    json["before"] = number_json(change.before, digits);
    json["after"] = number_json(change.after, digits);
    items.push_back(std::move(json));
  }
  return items;
}

Json overview_json(const Overview& overview, Json head, Digits digits) {
  const std::string unit = overview.rows.empty() ? "" : overview.rows.front().unit;
  head["unit"] = unit;
  head["better"] = or_null(overview.rows.empty() ? std::nullopt : overview.rows.front().better);
  head["rows"] = overview_rows_json(overview.rows, unit, digits);
  head["changes"] = overview_rows_json(overview.changes, unit, digits);
  head["findings"] = findings_json(overview.findings, unit, digits);
  return head;
}

/// Named by its content, so that no browser pairs a new index with an old part.
struct PartFile {
  explicit PartFile(const std::string& json)
      : script(as_script(json)), path(fmt::format("series/{}.js", sha256(script).substr(0, 16))) {}

  std::string script;
  std::string path;
};

std::string emit_named(const PartFile& file, const EmitFile& emit) {
  emit(file.path, file.script);
  return file.path;
}

/// The opening metric's, then each measure's.
std::vector<Overview> all_overviews(const Report& report) {
  Strings names = report.metrics;
  names.insert(names.begin(), report.opening_metric().name);
  for (const auto& [name, aggregate] : report.measures) names.push_back(name);
  std::vector<Overview> overviews;
  for (const std::string& name : names) {
    const Metric metric = report.metric(name);
    if (std::ranges::none_of(overviews,
                             [&](const Overview& one) { return one.metric.same_quantity(metric); }))
      overviews.push_back(overview_of(report, metric));
  }
  return overviews;
}

/// With `emit`, all but the first go to files.
Json overviews_json(const std::vector<Overview>& overviews, const EmitFile& emit) {
  Json items = Json::array();
  for (const Overview& overview : overviews) {
    Json head{{"measure", overview.metric.measure},
              {"statistic", name_of(overview.metric.statistic)}};
    Json whole = overview_json(overview, head, emit ? Digits::six : Digits::all);
    const bool is_apart = emit && !items.empty();
    if (is_apart) head["file"] = emit_named(PartFile(text_of(whole)), emit);
    items.push_back(std::move(is_apart ? head : whole));
  }
  return items;
}

Json document(const Report& report, Json overviews) {
  const std::string commit_url = report.runs.empty() ? "" : report.runs.back().commit_url;
  Json head{{"schema_version", report_schema_version},
            {"title", report.title},
            {"view", name_of(report.view)},
            {"metrics", report.metrics},
            {"commit_url", commit_url},
            {"measures", Json::array()},
            {"contexts", Json::array()}};
  for (const auto& [name, aggregate] : report.measures)
    head["measures"].push_back({{"name", name}, {"aggregate", name_of(aggregate)}});
  RunIndexes indexes;
  for (const ReportRun& run : report.runs) indexes.emplace(run.id, indexes.size());
  for (const Context& context : report.contexts) {
    head["contexts"].push_back({{"label", context.label},
                                {"machine", context.machine},
                                {"toolchain", context.toolchain},
                                {"memory_gib", or_null(context.memory_gib)},
                                {"description", context.description}});
    Json& json = head["contexts"].back();
    set_known(json, "variant", context.variant);
    set_known(json, "latest", context.latest);
    set_known(json, "previous", context.previous);
    if (!context.remarks.empty()) json["remarks"] = context.remarks;
  }
  for (const ReportAcceptance& acceptance : report.acceptances) {
    const auto run = report.run_at(acceptance.order);
    if (!run) continue;
    head["accepted"].push_back(
        {{"run", *run}, {"benchmarks", acceptance.benchmarks}, {"reason", acceptance.reason}});
  }
  Json& runs = head["runs"] = Json::array();
  for (const auto& contexts : report.contexts_of_runs())
    runs.push_back(run_json(report.runs[runs.size()], runs.size(), contexts, commit_url, indexes));
  head["overviews"] = std::move(overviews);
  return head;
}

/// The indexes of its points, as [first, end).
std::pair<std::size_t, std::size_t> era_of(const Report& report, const Series& series,
                                           bool is_recent) {
  const std::vector<Point> trend =
      report.trend(series, report.measures.at(series.measure), points_in_recent_part + 1);
  const std::vector<std::uint32_t>& runs = series.points.runs();
  const std::size_t cut = trend.size() > points_in_recent_part
                              ? std::ranges::lower_bound(runs, trend[1].run) - runs.begin()
                              : 0;
  return {is_recent ? cut : 0, is_recent ? runs.size() : cut};
}

/// Some benchmarks' series of one measure, in one era.
struct Part {
  std::string measure;
  bool is_recent = false;
  std::size_t first = 0;
  std::size_t count = 0;
};

/// A trend needs all runs of a few benchmarks, and a comparison a few runs of all benchmarks. So
/// the recent runs are kept apart from the older ones, and each era is cut between benchmarks.
void plan_parts(const Report& report, const std::string& measure, bool is_recent,
                std::vector<Part>& parts) {
  std::size_t points = 0;
  for (std::size_t i = 0; i < report.benchmarks.size(); ++i) {
    const bool is_open = points > 0;
    for (const Series& series : report.benchmarks[i].series) {
      if (series.measure != measure) continue;
      const auto [first, end] = era_of(report, series, is_recent);
      points += end - first;
    }
    if (points == 0) continue;
    if (!is_open) parts.push_back({measure, is_recent, i});
    ++parts.back().count;
    if (points >= points_in_part) points = 0;
  }
}

std::string part_json(const Report& report, const Part& part) {
  Strings entries;
  for (std::size_t i = part.first; i < part.first + part.count; ++i) {
    Strings entry;
    for (const Series& series : report.benchmarks[i].series) {
      if (series.measure != part.measure) continue;
      const auto [first, end] = era_of(report, series, part.is_recent);
      if (first < end)
        entry.push_back(series_json(report, report.benchmarks[i], series, first, end, Digits::six));
    }
    entries.push_back(fmt::format("[{}]", join(entry, ",")));
  }
  return fmt::format("[{}]", join(entries, ","));
}

/// Returns the list of them.
Json emit_parts(const Report& report, const EmitFile& emit) {
  std::vector<Part> parts;
  for (const auto& [measure, aggregate] : report.measures) {
    for (const bool is_recent : {false, true}) plan_parts(report, measure, is_recent, parts);
  }
  Json listed;
  ReadAhead<PartFile> files(parts.size(),
                            [&](std::size_t i) { return PartFile(part_json(report, parts[i])); });
  for (const Part& part : parts) {
    listed.push_back({{"file", emit_named(files.next(), emit)},
                      {"measure", part.measure},
                      {"recent", part.is_recent},
                      {"first", part.first},
                      {"count", part.count}});
  }
  return listed;
}

std::string with_array(const Json& object, const char* key, const Strings& items) {
  std::string text = text_of(object);
  text.pop_back();
  return fmt::format("{},\"{}\":[{}]}}", text, key, join(items, ","));
}

}  // namespace

std::string report_json(const Report& report) {
  Strings benchmarks;
  for (const Json& benchmark : benchmarks_json(report)) {
    Strings all;
    const ReportBenchmark& own = report.benchmarks[benchmarks.size()];
    for (const Series& series : own.series)
      all.push_back(series_json(report, own, series, 0, series.points.size(), Digits::all));
    benchmarks.push_back(with_array(benchmark, "series", all));
  }
  return with_array(document(report, overviews_json(all_overviews(report), nullptr)), "benchmarks",
                    benchmarks) +
         "\n";
}

std::string page_json(const Report& report, const EmitFile& emit_part) {
  std::size_t points = 0;
  for (const ReportBenchmark& benchmark : report.benchmarks) {
    for (const Series& series : benchmark.series) points += series.points.size();
  }
  if (points <= most_points_unsplit) return report_json(report);
  auto emitting = std::async(std::launch::async, [&] { return emit_parts(report, emit_part); });
  const std::vector<Overview> overviews = all_overviews(report);
  Json listed = emitting.get();
  Json json = document(report, overviews_json(overviews, emit_part));
  json["benchmarks"] = benchmarks_json(report);
  json["parts"] = std::move(listed);
  return text_of(json) + "\n";
}

std::string as_script(const std::string& json) { return std::string(script_start) + json; }

}  // namespace benched
