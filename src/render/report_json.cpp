#include "benched/render/report_json.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>
#include <span>

#include "benched/base/hash.h"
#include "benched/base/read_ahead.h"
#include "benched/base/units.h"
#include "benched/model/json.h"
#include "benched/model/json_values.h"
#include "benched/trend/changes.h"

// The series are millions of numbers, so they are written as text directly.
namespace benched {
namespace {

/// About 500 KB.
constexpr std::size_t most_points_unsplit = 4000;
constexpr std::size_t part_size = 100'000;
/// Enough to judge the latest against the runs before it.
constexpr std::size_t points_in_recent_part = recent_values + 1;

enum class Digits { all, six };

std::string text_of(const Json& json) { return dump_json(json, Layout::one_line); }

/// The object with one more member, whose value is JSON already.
std::string with_member(std::string object, std::string_view key, const std::string& value) {
  object.back() = ',';
  object += fmt::format("\"{}\":", key);
  object += value;
  object += '}';
  return object;
}

std::string lines_of(const Strings& items) {
  return items.empty() ? "[]" : "[\n" + join(items, ",\n") + "\n]";
}

void append_number(std::string& text, double value, Digits digits) {
  if (!std::isfinite(value)) {
    text += "null";
    return;
  }
  std::array<char, 32> buffer{};
  char* const end = buffer.data() + buffer.size();
  const bool is_exact = digits == Digits::all || value == std::round(value);
  text.append(buffer.data(),
              is_exact
                  ? std::to_chars(buffer.data(), end, value).ptr
                  : std::to_chars(buffer.data(), end, value, std::chars_format::general, 6).ptr);
}

std::string number_text(double value, Digits digits) {
  std::string text;
  append_number(text, value, digits);
  return text;
}

void set_known(Json& object, const char* key, const std::string& text) {
  if (!text.empty()) object[key] = text;
}

std::string series_json(const Series& series, std::span<const Point> points, Digits digits) {
  Json head{{"context", series.context}, {"measure", series.measure}, {"unit", series.unit}};
  head["better"] = or_null(series.better);
  if (series.fit) {
    head["fit"] = {{"big_o", series.fit->big_o}, {"coefficient", series.fit->coefficient}};
    if (series.fit->rms) head["fit"]["rms"] = *series.fit->rms;
  }
  std::string text = text_of(head);
  text.pop_back();
  const auto column = [&](const std::string& key, const auto& read) {
    text += fmt::format(",\"{}\":[", key);
    for (const Point& point : points) {
      append_number(text, static_cast<double>(std::invoke(read, point)), digits);
      text += ',';
    }
    text.back() = ']';
  };
  text += ",\"runs\":[";
  for (const Point& point : points) text += std::to_string(point.run) + ',';
  text.back() = ']';
  column("samples", &Point::samples);
  for (const Statistic statistic : stored_statistics) {
    const auto read = [&](const Point& point) { return point.value(statistic); };
    if (statistic == Statistic::median || std::ranges::any_of(points, [&](const Point& point) {
          return read(point) != point.value(Statistic::median);
        })) {
      column(name_of(statistic), read);
    }
  }
  for (const auto& [key, member] :
       {std::pair{"scatter", &Point::scatter}, {"low", &Point::low}, {"high", &Point::high}}) {
    if (std::ranges::any_of(points, [](double value) { return std::isfinite(value); }, member))
      column(key, member);
  }
  return text + "}";
}

std::string benchmark_json(const Measurement& identity) {
  return text_of({{"id", identity.id},
                  {"name", identity.name},
                  {"family", identity.family},
                  {"group", identity.group},
                  {"parameters", to_json(identity.parameters)}});
}

/// For each run, in which contexts it has results.
std::vector<std::vector<std::size_t>> contexts_of_runs(const Report& report) {
  std::vector<std::vector<std::size_t>> found(report.runs.size());
  for (const ReportBenchmark& benchmark : report.benchmarks) {
    for (const Series& series : benchmark.series) {
      for (const Point& point : series.points) {
        if (!contains(found[point.run], series.context)) found[point.run].push_back(series.context);
      }
    }
  }
  return found;
}

std::string run_json(const ReportRun& run, std::size_t index,
                     const std::vector<std::size_t>& contexts,
                     const std::string& usual_commit_url) {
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
  if (!run.labels.empty()) json["labels"] = run.labels;
  return text_of(json);
}

std::string standings_json(const std::vector<OverviewRow>& standings, const std::string& usual_unit,
                           Digits digits) {
  constexpr std::string_view levels = "0123456789abcdefghijklmnopqrstuvwxyz";
  Strings lines;
  for (const OverviewRow& row : standings) {
    std::string shape;
    for (const double height : row.shape)
      shape += levels[std::clamp(std::lround(height * 35), 0L, 35L)];
    Json json{{"benchmark", row.benchmark},
              {"context", row.context},
              {"run", row.run},
              {"verdict", name_of(row.verdict)},
              {"shape", shape}};
    if (row.unit != usual_unit) json["unit"] = row.unit;
    if (digits == Digits::all) json["text"] = format_quantity(row.value, row.unit);
    std::string line = with_member(text_of(json), "value", number_text(row.value, digits));
    if (const auto before = row.before)
      line = with_member(line, "before", number_text(*before, digits));
    lines.push_back(std::move(line));
  }
  return lines_of(lines);
}

std::string findings_json(const Findings& findings, const std::string& usual_unit, Digits digits) {
  Strings lines;
  for (const Change& change : findings.changes) {
    if (change.kind == ChangeKind::environment) continue;
    Json json{{"benchmark", change.benchmark}, {"context", change.context},
              {"from_run", change.from_run},   {"run", change.run},
              {"kind", name_of(change.kind)},  {"verdict", name_of(change.verdict)},
              {"status", name_of(change.status)}};
    if (change.unit != usual_unit) json["unit"] = change.unit;
    if (change.reason) json["reason"] = *change.reason;
    lines.push_back(
        with_member(with_member(text_of(json), "before", number_text(change.before, digits)),
                    "after", number_text(change.after, digits)));
  }
  return lines_of(lines);
}

std::string overview_json(const Report& report, const Metric& metric, Json head, Digits digits) {
  const Overview overview = overview_of(report, metric);
  const std::string unit = overview.rows.empty() ? "" : overview.rows.front().unit;
  head["unit"] = unit;
  std::string text =
      with_member(text_of(head), "rows", standings_json(overview.rows, unit, digits));
  text = with_member(text, "changes", standings_json(overview.changes, unit, digits));
  return with_member(text, "findings", findings_json(find_changes(report, metric), unit, digits));
}

/// Named by its content, so that no browser pairs a new index with an old part.
std::string emit_named(const std::string& json, const EmitFile& emit) {
  const std::string script = as_script(json);
  std::string path = fmt::format("series/{}.js", sha256(script).substr(0, 16));
  emit(path, script);
  return path;
}

/// The opening metric's, then each measure's. With `emit`, all but the first go to files.
std::string overviews_json(const Report& report, const EmitFile& emit) {
  Strings names = report.metrics;
  names.insert(names.begin(), report.opening_metric().name);
  for (const auto& [name, aggregate] : report.measures) names.push_back(name);
  std::vector<Metric> done;
  Strings overviews;
  for (const std::string& name : names) {
    const Metric metric = report.metric(name);
    if (std::ranges::any_of(done, [&](const Metric& one) { return one.same_quantity(metric); }))
      continue;
    Json head{{"measure", metric.measure}, {"statistic", name_of(metric.statistic)}};
    std::string text = overview_json(report, metric, head, emit ? Digits::six : Digits::all);
    if (emit && !done.empty()) {
      head["file"] = emit_named(text, emit);
      text = text_of(head);
    }
    done.push_back(metric);
    overviews.push_back(std::move(text));
  }
  return lines_of(overviews);
}

std::string document(const Report& report, const Strings& benchmarks, const EmitFile& emit) {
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
  for (const Context& context : report.contexts) {
    head["contexts"].push_back({{"label", context.label},
                                {"machine", context.machine},
                                {"toolchain", context.toolchain},
                                {"memory_gib", or_null(context.memory_gib)},
                                {"description", context.description}});
  }
  for (const ReportAcceptance& acceptance : report.acceptances) {
    const auto run = report.run_at(acceptance.order);
    if (!run) continue;
    head["accepted"].push_back(
        {{"run", *run}, {"benchmarks", acceptance.benchmarks}, {"reason", acceptance.reason}});
  }
  Strings runs;
  for (const auto& contexts : contexts_of_runs(report))
    runs.push_back(run_json(report.runs[runs.size()], runs.size(), contexts, commit_url));
  return with_member(with_member(with_member(text_of(head), "runs", lines_of(runs)), "benchmarks",
                                 lines_of(benchmarks)),
                     "overviews", overviews_json(report, emit));
}

std::span<const Point> era_of(const Report& report, const Series& series, bool is_recent) {
  const std::vector<const Point*> trend = report.trend(series, report.measures.at(series.measure));
  const std::size_t cut = trend.size() > points_in_recent_part
                              ? trend[trend.size() - points_in_recent_part] - series.points.data()
                              : 0;
  return is_recent ? std::span(series.points).subspan(cut) : std::span(series.points).first(cut);
}

/// A trend needs all runs of a few benchmarks, and a comparison a few runs of all benchmarks. So
/// the recent runs are kept apart from the older ones, and each era is cut between benchmarks.
void add_parts(const Report& report, const std::string& measure, bool is_recent,
               const EmitFile& emit, Strings& parts) {
  ReadAhead<std::string> texts(report.benchmarks.size(), [&](std::size_t index) {
    Strings own;
    for (const Series& series : report.benchmarks[index].series) {
      if (series.measure != measure) continue;
      const std::span<const Point> points = era_of(report, series, is_recent);
      if (!points.empty()) own.push_back(series_json(series, points, Digits::six));
    }
    return join(own, ",");
  });
  Strings entries;
  std::size_t size = 0;
  for (std::size_t i = 0; i < report.benchmarks.size(); ++i) {
    const std::string own = texts.next();
    size += own.size();
    if (size == 0) continue;
    entries.push_back("[" + own + "]");
    if (size < part_size && i + 1 < report.benchmarks.size()) continue;
    parts.push_back(text_of({{"file", emit_named(lines_of(entries), emit)},
                             {"measure", measure},
                             {"recent", is_recent},
                             {"first", i + 1 - entries.size()},
                             {"count", entries.size()}}));
    entries.clear();
    size = 0;
  }
}

}  // namespace

std::string report_json(const Report& report) {
  Strings benchmarks;
  for (const ReportBenchmark& benchmark : report.benchmarks) {
    Strings all;
    for (const Series& series : benchmark.series)
      all.push_back(series_json(series, series.points, Digits::all));
    benchmarks.push_back(with_member(benchmark_json(benchmark.identity), "series", lines_of(all)));
  }
  return document(report, benchmarks, nullptr) + "\n";
}

std::string page_json(const Report& report, const EmitFile& emit_part) {
  std::size_t points = 0;
  Strings benchmarks;
  for (const ReportBenchmark& benchmark : report.benchmarks) {
    for (const Series& series : benchmark.series) points += series.points.size();
    benchmarks.push_back(benchmark_json(benchmark.identity));
  }
  if (points <= most_points_unsplit) return report_json(report);
  Strings parts;
  for (const auto& [measure, aggregate] : report.measures) {
    for (const bool is_recent : {false, true})
      add_parts(report, measure, is_recent, emit_part, parts);
  }
  return with_member(document(report, benchmarks, emit_part), "parts", lines_of(parts)) + "\n";
}

std::string as_script(const std::string& json) { return std::string(script_start) + json; }

}  // namespace benched
