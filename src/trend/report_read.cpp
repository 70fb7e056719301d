#include "benched/trend/report_read.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "benched/base/error.h"
#include "benched/model/json.h"

namespace benched {
namespace {

void expect(bool holds, const std::string& what) {
  if (!holds) throw input_error("it is not {}", what);
}

/// Runs `read` on a key that must be there.
auto member(const Json& object, const char* key, const auto& read) {
  expect(object.is_object(), "an object");
  const auto found = object.find(key);
  if (found == object.end()) throw input_error("the key '{}' is missing", key);
  return at_place(key, [&] { return read(*found); });
}

template <class Type>
Type member_or(const Json& object, const char* key, const auto& read, const Type& otherwise) {
  return object.contains(key) && !object[key].is_null() ? member(object, key, read) : otherwise;
}

void each(const Json& object, const char* key, const std::function<void(const Json&)>& take) {
  member(object, key, [&](const Json& items) {
    expect(items.is_array(), "an array");
    for (std::size_t i = 0; i < items.size(); ++i)
      at_place(fmt::format("item {}", i), [&] { take(items[i]); });
  });
}

std::string text(const Json& json) {
  expect(json.is_string(), "text");
  return json.get<std::string>();
}

std::string text_or(const Json& object, const char* key, const std::string& otherwise = "") {
  return member_or(object, key, text, otherwise);
}

bool flag(const Json& json) {
  expect(json.is_boolean(), "true or false");
  return json.get<bool>();
}

double number(const Json& json) {
  expect(json.is_number() || json.is_null(), "a number");
  return json.is_null() ? NAN : json.get<double>();
}

auto below(std::size_t limit) {
  return [limit](const Json& json) {
    expect(json.is_number_unsigned() && json.get<std::size_t>() < limit,
           fmt::format("a whole number below {}", limit));
    return json.get<std::uint32_t>();
  };
}

template <class Enum>
Enum choice(const Json& json) {
  return parse_enum<Enum>(text(json));
}

Timestamp date(const Json& json) {
  const auto time = parse_timestamp(text(json));
  expect(time.has_value(), "a date and time");
  return time.value_or(Timestamp{});
}

Labels labels(const Json& json) {
  expect(json.is_object(), "an object");
  Labels found;
  for (const auto& item : json.items()) found[item.key()] = text(item.value());
  return found;
}

Parameters parameters(const Json& json) {
  expect(json.is_object(), "an object");
  Parameters found;
  for (const auto& item : json.items()) {
    const Json& given = item.value();
    expect(given.is_primitive(), "an object of numbers, text, true, false or null");
    Value& value = found.emplace_back(item.key(), Value()).second;
    if (given.is_boolean()) value = given.get<bool>();
    if (given.is_number_integer()) value = given.get<std::int64_t>();
    if (given.is_number_float()) value = given.get<double>();
    if (given.is_string()) value = given.get<std::string>();
  }
  return found;
}

Strings texts(const Json& json) {
  expect(json.is_array(), "an array");
  Strings found;
  std::ranges::transform(json, std::back_inserter(found), text);
  return found;
}

std::vector<std::uint32_t> indexes_or_none(const Json& object, const char* key, std::size_t limit) {
  std::vector<std::uint32_t> found;
  if (object.contains(key))
    each(object, key, [&](const Json& index) { found.push_back(below(limit)(index)); });
  return found;
}

Fit fit(const Json& json, std::size_t run_count, std::uint32_t newest_run) {
  return {member(json, "big_o", text), member(json, "coefficient", number),
          member_or(json, "rms", number, std::optional<double>()),
          member_or(json, "run", below(run_count), newest_run)};
}

ReportRun run(const Json& json, std::uint32_t index, const std::string& usual_commit_url) {
  return {.id = member(json, "id", text),
          .date = member(json, "date", date),
          .status = member_or(json, "status", choice<RunStatus>, RunStatus::success),
          .quick = member_or(json, "quick", flag, false),
          .version = text_or(json, "version"),
          .revision = text_or(json, "revision"),
          .branch = text_or(json, "branch"),
          .dirty = member_or(json, "dirty", flag, false),
          .commit_subject = text_or(json, "commit_subject"),
          .commit_url = text_or(json, "commit_url", usual_commit_url),
          .labels = member_or(json, "labels", labels, Labels()),
          .partial = member_or(json, "partial", flag, false),
          .order = json.contains("order")
                       ? member_or(json, "order", below(UINT32_MAX), std::optional<std::uint32_t>())
                       : index,
          .is_aside = member_or(json, "aside", flag, false),
          .benchmark_count = member_or(json, "benchmarks", below(UINT32_MAX), 0U),
          .sources = text_or(json, "sources"),
          .lone_suite = member_or(json, "lone_suite", text, std::optional<std::string>())};
}

void add_acceptance(const Json& json, Report& report) {
  const auto order = report.runs[member(json, "run", below(report.runs.size()))].order;
  ReportAcceptance read{order.value_or(0), member(json, "benchmarks", texts),
                        member(json, "reason", text)};
  if (order) report.acceptances.push_back(std::move(read));
}

std::vector<Point> points(const Json& json, std::size_t run_count) {
  std::vector<Point> found;
  each(json, "runs", [&](const Json& index) { found.push_back({below(run_count)(index)}); });
  const auto column = [&](const std::string& key, const auto& store) {
    if (key != "median" && !json.contains(key)) return;
    member(json, key.c_str(), [&](const Json& values) {
      expect(values.is_array() && values.size() == found.size(), "an array as long as runs");
      for (std::size_t i = 0; i < found.size(); ++i) store(found[i], values[i]);
    });
  };
  column("median", [](Point& point, const Json& value) { point.statistics.fill(number(value)); });
  for (std::size_t i = 1; i < stored_statistics.size(); ++i) {
    column(name_of(stored_statistics.at(i)),
           [&](Point& point, const Json& value) { point.statistics.at(i) = number(value); });
  }
  column("samples",
         [](Point& point, const Json& value) { point.samples = below(UINT32_MAX)(value); });
  column("scatter", [](Point& point, const Json& value) { point.scatter = number(value); });
  column("low", [](Point& point, const Json& value) { point.low = number(value); });
  column("high", [](Point& point, const Json& value) { point.high = number(value); });
  return found;
}

Rechecked rechecked(const Json& json) {
  return {member(json, "run", text),
          member(json, "against", text),
          member(json, "verdict", choice<Verdict>),
          member(json, "ratio", number),
          member(json, "low", number),
          member(json, "high", number),
          member_or(json, "repeats", flag, false)};
}

/// The older and the recent part of one series become one again.
void add_series(const Json& json, const Report& report, ReportBenchmark& benchmark) {
  std::vector<Series>& all = benchmark.series;
  const Series read{.context = member(json, "context", below(report.contexts.size())),
                    .measure = member(json, "measure", text),
                    .unit = member(json, "unit", text),
                    .better = member_or(json, "better", choice<Better>, std::optional<Better>()),
                    .is_exact = member_or(json, "exact", flag, false)};
  if (!report.measures.contains(read.measure))
    throw input_error("its measure '{}' is not among the report's measures", read.measure);
  auto series = std::ranges::find_if(all, [&](const Series& one) {
    return one.context == read.context && one.measure == read.measure && one.unit == read.unit;
  });
  if (series == all.end()) series = all.insert(all.end(), read);
  const std::vector<Point> own = points(json, report.runs.size());
  for (const Point& point : own) {
    if (!series->points.empty() && series->points.runs().back() >= point.run)
      throw input_error("runs: they must rise, each run once");
    series->points.push_back(point);
  }
  if (json.contains("fit") && !own.empty())
    series->fits.push_back(member(json, "fit", [&](const Json& one) {
      return fit(one, report.runs.size(), own.back().run);
    }));
  const std::vector<std::uint32_t> work = indexes_or_none(json, "work", UINT32_MAX);
  for (std::size_t i = 0; i < std::min(work.size(), own.size()); ++i) {
    if (work[i] != 0) benchmark.work[own[i].run] = work[i];
  }
  if (json.contains("rechecks"))
    each(json, "rechecks", [&](const Json& item) { series->rechecks.push_back(rechecked(item)); });
}

void read_part(const Json& part, const fs::path& folder, Report& report) {
  const fs::path file = (folder / member(part, "file", text)).lexically_normal();
  expect(os::is_within(file, folder), "a file beside the report");
  const std::string script = os::read_file(file);
  std::size_t index = member(part, "first", below(report.benchmarks.size()));
  at_place(os::display_path(file), [&] {
    expect(script.starts_with(script_start), "a part of a report");
    for (const Json& entry : parse_json(std::string_view(script).substr(script_start.size()))) {
      expect(index < report.benchmarks.size() && entry.is_array(), "a part of this report");
      for (const Json& series : entry) add_series(series, report, report.benchmarks[index]);
      ++index;
    }
  });
}

void read_benchmarks(const Json& json, Report& report) {
  std::set<std::string> ids;
  each(json, "benchmarks", [&](const Json& item) {
    ReportBenchmark benchmark{{member(item, "id", text), member(item, "name", text),
                               member(item, "family", text), member(item, "group", text),
                               member(item, "parameters", parameters)}};
    benchmark.identity.label = text_or(item, "label");
    benchmark.former_label = member_or(item, "former_label", text, std::optional<std::string>());
    benchmark.label_since = text_or(item, "label_since");
    benchmark.skipped = indexes_or_none(item, "skipped", report.runs.size());
    benchmark.absent = indexes_or_none(item, "absent", report.runs.size());
    benchmark.absent_by_name = indexes_or_none(item, "absent_by_name", report.runs.size());
    if (!ids.insert(benchmark.identity.id).second)
      throw input_error("the id {} is there twice", benchmark.identity.id);
    if (!json.contains("parts"))
      each(item, "series", [&](const Json& one) { add_series(one, report, benchmark); });
    report.benchmarks.push_back(std::move(benchmark));
  });
}

Report report_from(const Json& json, const fs::path& folder) {
  if (!json.is_object() || !json.contains("schema_version") || json.contains("run_id"))
    throw input_error("it is not a report; `benched report --format json` writes one");
  if (const auto version = member(json, "schema_version", below(UINT32_MAX));
      version != report_schema_version) {
    throw input_error("it has schema_version {}, and this benched reads {}; upgrade benched",
                      version, report_schema_version);
  }
  Report report{.title = member(json, "title", text),
                .view = member_or(json, "view", choice<View>, View::overview)};
  report.metrics = member_or(json, "metrics", texts, Strings());
  each(json, "measures", [&](const Json& item) {
    report.measures[member(item, "name", text)] = member(item, "aggregate", choice<Statistic>);
  });
  each(json, "contexts", [&](const Json& item) {
    report.contexts.push_back(
        {member(item, "label", text), text_or(item, "machine"), text_or(item, "toolchain"),
         member_or(item, "memory_gib", number, std::optional<double>()),
         text_or(item, "description"), text_or(item, "variant"), text_or(item, "latest"),
         text_or(item, "previous"), member_or(item, "remarks", texts, Strings())});
  });
  const std::string commit_url = text_or(json, "commit_url");
  each(json, "runs", [&](const Json& item) {
    report.runs.push_back(run(item, static_cast<std::uint32_t>(report.runs.size()), commit_url));
  });
  for (std::size_t i = 0; i < report.runs.size(); ++i) {
    if (!json["runs"][i].contains("parents")) continue;
    Strings& ids = report.runs[i].parents.emplace();
    for (const std::uint32_t parent :
         indexes_or_none(json["runs"][i], "parents", report.runs.size()))
      ids.push_back(report.runs[parent].id);
  }
  if (json.contains("accepted"))
    each(json, "accepted", [&](const Json& item) { add_acceptance(item, report); });
  read_benchmarks(json, report);
  if (json.contains("parts"))
    each(json, "parts", [&](const Json& part) { read_part(part, folder, report); });
  return report;
}

}  // namespace

Report read_report(const fs::path& file) {
  const std::string content = os::read_file(file);
  return at_place(file == "-" ? "standard input" : os::display_path(file), [&] {
    return report_from(parse_json(content), os::real_path(fs::absolute(file).parent_path()));
  });
}

}  // namespace benched
