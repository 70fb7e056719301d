#include "benched/render/experiment_summary.h"

#include <fmt/format.h>

#include "benched/analysis/unpaired.h"
#include "benched/base/units.h"
#include "benched/formats/benchmark_name.h"
#include "benched/model/fingerprint.h"
#include "benched/model/json_values.h"
#include "benched/render/html.h"
#include "benched/render/table.h"
#include "benched/trend/builder.h"
#include "web_assets.h"

namespace benched {
namespace {

using NamedRun = ExperimentSummary::NamedRun;

struct TimelineName {
  std::int64_t round = 0;
  std::string kind;
  std::string name;
};

TimelineName name_parts(const Timeline& timeline) {
  const Strings parts = split(timeline.name, '/');
  if (parts.size() < 3) return {};
  return {parse_integer(parts[0]).value_or(0), parts[1],
          join({parts.begin() + 2, parts.end()}, "/")};
}

const Measurement& benchmark_of(const Run& run) {
  static const Measurement none;
  return run.measurements.empty() ? none : run.measurements.front();
}

/// Over the rounds.
std::optional<double> statistic_of(const Run& run, const std::string& measure,
                                   const char* statistic = "median") {
  const auto& measures = benchmark_of(run).measures;
  const auto found = measures.find(measure);
  return found != measures.end() ? found->second.stats.find(statistic) : std::nullopt;
}

const Run* fastest_of(const ExperimentSummary& summary, const std::string& measure) {
  std::vector<const Run*> runs;
  runs.reserve(summary.runs.size());
  for (const NamedRun& named : summary.runs) runs.push_back(&named.run);
  return fastest_run(runs, measure);
}

/// "size=16, method=fast"
std::string inputs_of(const Run& run) {
  Strings inputs;
  for (const auto& [name, value] : benchmark_of(run).parameters)
    inputs.push_back(name + "=" + to_text(value));
  return join(inputs, ", ");
}

std::string container_of(const Run& run) { return describe_container(run.header.environment); }

std::string hardware_of(const Run& run) {
  const Machine& machine = run.header.machine;
  return join_known({machine.id, describe_hardware(machine)}, ", ");
}

/// A line for each different text, with its runs where they do not all share it.
std::string lines_about(const ExperimentSummary& summary, const char* title,
                        std::string (*text_of)(const Run&)) {
  std::map<std::string, Strings> runs;
  for (const auto& [name, run] : summary.runs) runs[text_of(run)].push_back(name);
  Strings lines;
  for (const auto& [text, names] : runs) {
    if (!text.empty())
      lines.push_back(
          fmt::format("{}{}: {}", title, runs.size() > 1 ? " of " + join(names, ", ") : "", text));
  }
  return join(lines, "\n");
}

bool lacks_memory_samples(const Run& run) {
  return run.header.status == RunStatus::success &&
         std::ranges::none_of(run.timelines, [](const Timeline& one) {
           return name_parts(one).kind == "memory" && !one.values.empty();
         });
}

std::string note_on_memory(const ExperimentSummary& summary) {
  Strings unsampled;
  for (const auto& [name, run] : summary.runs) {
    if (lacks_memory_samples(run)) unsampled.push_back(name);
  }
  if (unsampled.empty()) return {};
  return fmt::format(
      "No memory samples for {}: it ended before the first was due; a shorter `interval` takes "
      "them sooner",
      join(unsampled, ", "));
}

Json rounds_json(const Run& run) {
  const Json blank{{"seconds", 0}, {"memory", Json::object()}, {"windows", Json::object()}};
  std::map<std::int64_t, Json> rounds;
  const auto time = benchmark_of(run).measures.find(time_measure);
  for (const double seconds :
       time != benchmark_of(run).measures.end() ? time->second.samples : std::vector<double>())
    rounds.emplace(std::ssize(rounds) + 1, blank).first->second["seconds"] = seconds;
  for (const Timeline& timeline : run.timelines) {
    const TimelineName parts = name_parts(timeline);
    if (parts.round < 1 || timeline.seconds.empty() ||
        timeline.seconds.size() != timeline.values.size())
      continue;
    Json& round = rounds.emplace(parts.round, blank).first->second;
    if (parts.kind == "memory") {
      round["memory"][parts.name] = {{"seconds", timeline.seconds}, {"values", timeline.values}};
      round["seconds"] = std::max(round["seconds"].get<double>(), timeline.seconds.back());
    }
    for (std::size_t i = 0; parts.kind == "phase" && i < timeline.seconds.size(); ++i)
      round["windows"][parts.name].push_back(
          {timeline.seconds[i], timeline.seconds[i] + timeline.values[i]});
  }
  Json list = Json::array();
  for (const auto& entry : rounds) list.push_back(entry.second);
  return list;
}

Json run_json(const ExperimentSummary& summary, const NamedRun& named, const Strings& totals,
              const Strings& phases) {
  const Run& run = named.run;
  const Identity& code = run.header.code();
  Json json{{"name", named.name},
            {"run_id", run.header.run_id},
            {"status", name_of(run.header.status)},
            {"message", benchmark_of(run).message},
            {"date", format_timestamp(run.header.started_at)},
            {"machine", run.header.machine.id},
            {"benchmark", benchmark_of(run).id},
            {"hardware", hardware_of(run)},
            {"container", container_of(run)},
            {"inputs", inputs_of(run)},
            {"revision", code.revision},
            {"branch", code.branch},
            {"commit_subject", code.commit_subject},
            {"commit_url", commit_url_of(code.repository)},
            {"totals", Json::array()},
            {"phases", Json::object()}};
  for (const std::string& name : totals) {
    const auto value = statistic_of(run, name);
    if (!value) continue;
    const Measure& measure = benchmark_of(run).measures.at(name);
    json["totals"].push_back({{"name", name},
                              {"unit", measure.unit},
                              {"better", or_null(measure.better)},
                              {"value", *value},
                              {"low", statistic_of(run, name, "min").value_or(*value)},
                              {"high", statistic_of(run, name, "max").value_or(*value)}});
  }
  for (const std::string& phase : phases) {
    for (const char* figure : phase_figures) {
      if (const auto value = statistic_of(run, phase_measure(phase, figure)))
        json["phases"][phase][figure] = *value;
    }
    if (fastest_of(summary, phase_measure(phase, "mean")) == &run)
      json["phases"][phase]["fastest"] = true;
  }
  return json;
}

Json summary_json(const ExperimentSummary& summary) {
  const Strings totals = summary.totals();
  const Strings phases = summary.phases();
  Json runs = Json::array();
  for (const NamedRun& named : summary.runs)
    runs.push_back(run_json(summary, named, totals, phases));
  return {{"title", summary.title},
          {"failure", text_or_null(summary.failure)},
          {"warnings", summary.warnings},
          {"phases", phases},
          {"runs", runs}};
}

/// Each run's value, with its change against the first.
std::vector<Cell> row_of(const ExperimentSummary& summary, const std::string& title,
                         const std::string& measure, bool marks_fastest) {
  std::vector<Cell> cells{{title}};
  const Run* fastest = marks_fastest ? fastest_of(summary, measure) : nullptr;
  const double first = statistic_of(summary.runs.front().run, measure).value_or(0);
  for (const NamedRun& named : summary.runs) {
    const Run& run = named.run;
    const auto value = statistic_of(run, measure);
    std::string text =
        value ? format_quantity(*value, benchmark_of(run).measures.at(measure).unit) : "-";
    if (value && first != 0 && cells.size() > 1)
      text += fmt::format(" ({})", format_change(*value / first - 1));
    cells.push_back(&run == fastest ? Cell{text + " fastest", Style::green} : Cell{text});
  }
  return cells;
}

}  // namespace

std::string phase_measure(const std::string& phase, const std::string& figure) {
  // A threshold's colon, or a space, would be hard to type in a metric.
  return fmt::format("phase_{}_{}", replace_all(replace_all(phase, " ", "_"), ":", "_"), figure);
}

void ExperimentSummary::add(const std::string& name, Run run) {
  const auto is_taken = [&](const std::string& one) {
    return std::ranges::count(runs, one, &NamedRun::name) > 0;
  };
  runs.push_back({with_free_suffix(name, is_taken), std::move(run)});
}

Strings ExperimentSummary::phases() const {
  Strings names;
  for (const NamedRun& named : runs) {
    std::multimap<double, std::string> starts;
    for (const Timeline& timeline : named.run.timelines) {
      const TimelineName parts = name_parts(timeline);
      if (parts.kind == "phase" && !timeline.seconds.empty())
        starts.emplace(std::ranges::min(timeline.seconds), parts.name);
    }
    for (const auto& start : starts) {
      if (!contains(names, start.second)) names.push_back(start.second);
    }
  }
  return names;
}

Strings ExperimentSummary::totals() const {
  Strings taken;
  for (const std::string& phase : phases()) {
    for (const char* figure : phase_figures) taken.push_back(phase_measure(phase, figure));
  }
  Strings names;
  for (const NamedRun& named : runs) {
    for (const auto& entry : benchmark_of(named.run).measures) {
      if (!contains(taken, entry.first) && !contains(names, entry.first))
        names.push_back(entry.first);
    }
  }
  const Strings usual{time_measure, cpu_time_measure, peak_memory_measure, "peak_anonymous_memory",
                      "peak_file_memory"};
  std::ranges::stable_sort(names, {},
                           [&](const std::string& name) { return std::ranges::find(usual, name); });
  return names;
}

std::string render_experiment(const ExperimentSummary& summary, const os::Terminal& terminal) {
  if (summary.runs.empty()) return {};
  std::vector<Column> columns{{summary.title, Align::left, Squeeze::shorten}};
  std::vector<Cell> ids{{"run"}};
  for (const auto& [name, run] : summary.runs) {
    columns.push_back({name});
    const bool succeeded = run.header.status == RunStatus::success;
    ids.push_back({run.header.short_id() + (succeeded ? "" : " " + name_of(run.header.status)),
                   succeeded ? Style::dim : Style::red});
  }
  Table table(columns);
  table.add_row(ids);
  for (const std::string& name : summary.totals())
    table.add_row(row_of(summary, name, name, false));
  const Strings phases = summary.phases();
  if (!phases.empty()) table.add_heading("Phases, mean across workers");
  for (const std::string& phase : phases)
    table.add_row(row_of(summary, phase, phase_measure(phase, "mean"), true));
  const Strings notes{lines_about(summary, "Inputs", inputs_of),
                      lines_about(summary, "Machine", hardware_of),
                      lines_about(summary, "Container", container_of), note_on_memory(summary)};
  std::string text = table.render(terminal);
  for (const std::string& line : split_lines(join_known(notes, "\n")))
    text += paragraph(line, 0, Style::dim, terminal);
  return text;
}

std::string render_experiment_json(const ExperimentSummary& summary, const std::string& output) {
  Json json = summary_json(summary);
  json["output"] = text_or_null(output);
  return printed(json);
}

std::string render_experiment_page(const ExperimentSummary& summary) {
  Json json = summary_json(summary);
  if (const std::string note = note_on_memory(summary); !note.empty())
    json["warnings"].push_back(note);
  for (std::size_t i = 0; i < summary.runs.size(); ++i)
    json["runs"][i]["rounds"] = rounds_json(summary.runs[i].run);
  return filled_page(web_experiment_page(), summary.title, dump_json(json, Layout::one_line),
                     web_script());
}

}  // namespace benched
