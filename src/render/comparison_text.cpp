#include "benched/render/comparison_text.h"

#include <algorithm>
#include <cmath>

#include "benched/base/units.h"
#include "benched/render/explanation.h"
#include "benched/render/run_text.h"

namespace benched {
namespace {

Style style_of(Verdict verdict) {
  switch (verdict) {
    case Verdict::regressed:
      return Style::red;
    case Verdict::improved:
      return Style::green;
    case Verdict::unchanged:
      return Style::plain;
    default:
      return Style::yellow;
  }
}

/// Those of its worst row that has any.
Strings functions_of(const Entry& entry) {
  for (const Row* row : entry.rows) {
    Strings lines = function_lines(*row);
    if (lines.empty()) continue;
    if (entry.is_family())
      lines.front() =
          fmt::format("at {}: {}", row->id.substr(row->id.find('/') + 1), lines.front());
    return lines;
  }
  return {};
}

std::string render_entries(const EntryTable& texts, const os::Terminal& terminal) {
  Table table({{"Benchmark", Align::left, Squeeze::name},
               {"Metric", Align::left, Squeeze::shorten},
               {"Base", Align::right, Squeeze::drop_first},
               {"Head", Align::right, Squeeze::drop},
               {"Change", Align::right},
               {"Interval", Align::right, Squeeze::drop},
               {"Verdict"},
               {"", Align::left, Squeeze::wrap}},
              texts.shared_start);
  std::string section;
  for (const EntryTable::Line& line : texts.lines) {
    const Row& row = *line.row;
    if (row.section != std::exchange(section, row.section)) table.add_heading(section);
    table.add_row({{(section.empty() ? "" : "  ") + line.name},
                   {line.metric},
                   {line.base},
                   {line.head},
                   {line.change, style_of(row.verdict)},
                   {line.interval, Style::dim},
                   {line.verdict, style_of(row.verdict)},
                   {join_known({line.label, line.remark}, "; "),
                    row.gate_failed || row.undecided ? Style::red : Style::dim}});
    for (const std::string& function : line.functions) table.add_detail(function);
  }
  return table.render(terminal);
}

std::string source_of_interval(const Row& row) {
  if (!row.interval || row.evidence == Evidence::exact) return {};
  if (row.evidence == Evidence::placements) return "rounds over code layouts";
  if (row.rounds > 0) return "paired rounds";
  if (row.evidence == Evidence::repeats) return "the range of a few repeats";
  return row.evidence == Evidence::samples ? "each run's own samples, which is weaker evidence"
                                           : "the spread of earlier runs";
}

std::string method_of(const Comparison& comparison) {
  Strings sources;
  Strings sentences;
  for (const Row& row : comparison.rows) {
    if (const std::string source = source_of_interval(row); !source.empty())
      add_once(sources, source);
    if (row.own_head && row.head &&
        format_quantity(*row.own_head, row.unit) != format_quantity(*row.head, row.unit))
      add_once(sentences,
               std::string(row.is_rechecked
                               ? "Where `run` measured again, head is base times that ratio, and "
                                 "not what `show` gives."
                               : "Head is base times the paired ratio, so `show` may differ."));
  }
  if (!sources.empty())
    sentences.insert(sentences.begin(),
                     fmt::format("Intervals have {:g}% confidence for the whole suite, from {}.",
                                 comparison.confidence * 100, join(sources, " or ")));
  return join(sentences, " ");
}

}  // namespace

Cell change_cell(const Row& row) { return {change_text(row), style_of(row.verdict)}; }

EntryTable::EntryTable(const std::vector<Entry>& entries, const std::vector<Row>& rows) {
  Strings names;
  for (const Entry& entry : entries) {
    const Row& row = entry.worst();
    const auto value = [&](const std::optional<double>& number) -> std::string {
      if (entry.is_family()) return {};
      return number ? format_quantity(*number, row.unit) : "-";
    };
    lines.push_back({&row, names.emplace_back(entry.name()), row.metric, value(row.base),
                     value(row.head), entry.change(), entry.interval(), verdict_word(row),
                     entry.is_family() ? "" : label_text(row), entry.remark(),
                     functions_of(entry)});
  }
  shared_start = start_worth_dropping(names);
  const bool has_one_metric =
      std::ranges::all_of(rows, [&](const Row& row) { return row.metric == rows.front().metric; });
  const bool are_exact = std::ranges::count(lines, "exact", &Line::interval) == std::ssize(lines);
  for (Line& line : lines) {
    line.name.erase(0, shared_start.size());
    if (has_one_metric) line.metric.clear();
    if (are_exact) line.interval.clear();
  }
}

Strings summary_lines(const Comparison& comparison) {
  Strings lines;
  for (const GeometricMean& mean : comparison.means) {
    const Row as_row{.ratio = mean.ratio, .interval = mean.interval};
    lines.push_back(fmt::format("Geometric mean of {}: {} over {}", mean.metric,
                                effect_text(as_row), count_of(mean.count, "benchmark")));
  }
  if (std::string advice = advice_on(comparison); !advice.empty())
    lines.push_back(std::move(advice));
  return lines;
}

Strings method_lines(const Comparison& comparison) {
  Strings lines{method_of(comparison)};
  std::erase(lines, "");
  if (comparison.baseline.empty()) {
    lines.push_back("Base " + (comparison.base ? run_caption(*comparison.base) : "none"));
    lines.push_back("Head " + run_caption(comparison.head));
  } else {
    lines.push_back(fmt::format("Variants against {} in {}", comparison.baseline,
                                run_caption(comparison.head)));
  }
  return lines;
}

std::string render_explain_command(const std::string& command, const os::Terminal& terminal) {
  // On a line of its own and never wrapped, so that it can be pasted.
  return command.empty()
             ? ""
             : "To see where it went:\n  " + styled(command, Style::bold, terminal) + "\n";
}

std::string render_gate(const GateOutcome& gate, const os::Terminal& terminal) {
  return paragraph(gate.summary(), 0, gate.passed() ? Style::green : Style::red, terminal);
}

std::string render_comparison(const Comparison& comparison, Detail detail,
                              const os::Terminal& terminal) {
  const auto paragraphs = [&](const Strings& lines, Style style) {
    std::string text;
    for (const std::string& line : lines) text += paragraph(line, 0, style, terminal);
    return text;
  };
  const Digest digest = digest_of(comparison.rows, detail);
  const std::string rest = digest.rest.empty() ? "" : digest.rest_text() + " (--all shows them)";
  return join_known({render_gate(comparison.gate, terminal),
                     render_entries({digest.entries, comparison.rows}, terminal) +
                         paragraphs({rest}, Style::plain),
                     paragraphs(summary_lines(comparison), Style::plain) +
                         render_explain_command(comparison.explain_command, terminal),
                     paragraphs(method_lines(comparison), Style::dim)},
                    "\n");
}

}  // namespace benched
