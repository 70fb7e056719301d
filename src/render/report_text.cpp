#include "benched/render/report_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "benched/base/units.h"
#include "benched/render/markdown.h"
#include "sections.h"

namespace benched {
namespace {

constexpr std::size_t most_changes = 10;

std::string sparkline(const std::vector<double>& shape) {
  constexpr std::array blocks{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  std::string text;
  if (shape.size() < 2) return text;
  for (const double height : shape) text += blocks.at(std::clamp(std::lround(height * 7), 0L, 7L));
  return text;
}

Cell change_of(const OverviewRow& row) {
  const std::string otherwise = row.before ? "from 0" : "";
  const auto change = row.change();
  return {change ? format_change(*change) : otherwise, style_of(row.verdict)};
}

/// Colour is not the only sign of a change.
Cell verdict_of(const OverviewRow& row) {
  if (row.is_provisional) return {name_of(row.verdict) + ", provisional", style_of(row.verdict)};
  return {row.verdict <= TrendVerdict::changed ? name_of(row.verdict) : "", style_of(row.verdict)};
}

Section latest_values(const Report& report, const Strings& titles, const Overview& overview,
                      std::size_t context) {
  std::size_t newest = 0;
  for (const OverviewRow& row : overview.rows) {
    if (row.context == context) newest = std::max(newest, row.run);
  }
  const std::string& label = report.contexts[context].label;
  Section section{"Latest " + metric_title(overview.metric) + (label.empty() ? "" : " on " + label),
                  "Run " + report.runs[newest].caption(),
                  {{"Benchmark", Align::left, Squeeze::shorten},
                   {"Latest", Align::right},
                   {"Change", Align::right},
                   {"Verdict"},
                   {"Trend", Align::left, Squeeze::drop},
                   {"Label", Align::left, Squeeze::wrap},
                   {"From an earlier run", Align::left, Squeeze::wrap}}};
  for (const OverviewRow& row : overview.rows) {
    if (row.context != context) continue;
    section.rows.push_back({{titles[row.benchmark]},
                            {format_quantity(row.value, row.unit)},
                            change_of(row),
                            verdict_of(row),
                            {sparkline(row.shape)},
                            {report.benchmarks[row.benchmark].label_text(), Style::dim},
                            {row.run == newest ? "" : report.runs[row.run].caption(), Style::dim}});
  }
  return section;
}

Section recent_changes(const Report& report, const Strings& titles, const Overview& overview) {
  Section section{.title = "Biggest recent changes in " + metric_title(overview.metric),
                  .columns = {{"Benchmark", Align::left, Squeeze::shorten},
                              {"Before", Align::right, Squeeze::drop},
                              {"After", Align::right, Squeeze::drop},
                              {"Change", Align::right},
                              {"Verdict"},
                              {"Since"},
                              {"Where", Align::left, Squeeze::wrap}},
                  .lists_changes = true};
  // One change usually shows on several machines.
  std::vector<std::vector<const OverviewRow*>> groups;
  for (const OverviewRow& step : overview.changes) {
    const auto group = std::ranges::find_if(groups, [&](const auto& one) {
      const OverviewRow& first = *one.front();
      return first.benchmark == step.benchmark && first.verdict == step.verdict &&
             report.runs[first.run].order == report.runs[step.run].order;
    });
    (group == groups.end() ? groups.emplace_back() : *group).push_back(&step);
  }
  for (const auto& group : groups) {
    const OverviewRow* step = group[(group.size() - 1) / 2];
    const std::size_t others = group.size() - 1;
    section.rows.push_back({{titles[step->benchmark]},
                            {format_quantity(step->before.value_or(NAN), step->unit)},
                            {format_quantity(step->value, step->unit)},
                            change_of(*step),
                            verdict_of(*step),
                            {report.runs[step->run].place()},
                            {where_seen(report, step->context, others), Style::dim}});
  }
  section.keep_first(most_changes);
  return section;
}

std::vector<Section> sections_of(const Report& report) {
  std::vector<Section> sections;
  if (report.runs.empty()) return sections;
  const Strings titles = benchmark_titles(report);
  for (const Overview& overview : shown_overviews(report)) {
    for (std::size_t context = 0; context < report.contexts.size(); ++context)
      sections.push_back(latest_values(report, titles, overview, context));
    std::ranges::move(variant_sections(report, overview), std::back_inserter(sections));
    sections.push_back(recent_changes(report, titles, overview));
    sections.push_back(unfixed_regressions(report, overview));
    sections.back().keep_first(most_changes);
  }
  sections.push_back(accepted_changes(report));
  sections.back().keep_first(most_changes);
  std::erase_if(sections, [](const Section& section) { return section.rows.empty(); });
  return sections;
}

std::string footnote(const Report& report) {
  if (report.runs.empty()) return "There are no results to show.";
  if (report.runs.size() == 1) return {};
  const auto quick = std::ranges::count_if(report.runs, &ReportRun::quick);
  const bool is_mixed = quick > 0 && quick < std::ssize(report.runs);
  return std::string(
             "Change is against the run before. It has a verdict where it is over 2% and "
             "stands out from the noise.") +
         (is_mixed ? " Quick runs are left out where there are full ones." : "") +
         (std::ranges::any_of(report.runs, &ReportRun::is_aside)
              ? " Runs of other branches are left out; --branch shows them."
              : "");
}

}  // namespace

std::string render_report(const Report& report, const os::Terminal& terminal) {
  std::string text = paragraph(report.title + ": " + report.summary(), 0, Style::bold, terminal);
  // The changes come last, where they stay on the screen.
  std::vector<Section> sections = sections_of(report);
  std::ranges::stable_sort(sections, {}, &Section::lists_changes);
  for (const Section& section : sections) text += render_section(section, terminal);
  const std::string note = footnote(report);
  return note.empty() ? text : text + "\n" + paragraph(note, 0, Style::dim, terminal);
}

std::string render_report_markdown(const Report& report) {
  std::string text = fmt::format("# {}\n\n{}\n", markdown_text(report.title), report.summary());
  std::vector<Section> sections = sections_of(report);
  std::ranges::stable_sort(sections, std::greater(), &Section::lists_changes);
  for (const Section& section : sections) text += render_section_markdown(section);
  const std::string note = footnote(report);
  return note.empty() ? text : text + "\n" + note + "\n";
}

}  // namespace benched
