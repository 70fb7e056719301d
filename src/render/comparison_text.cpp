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

std::string render_sides(const Comparison& comparison, const os::Terminal& terminal) {
  const auto line = [&](const std::string& text) {
    return paragraph(text, 0, Style::dim, terminal);
  };
  if (!comparison.baseline.empty()) {
    return line(fmt::format("Variants against {} in {}", comparison.baseline,
                            run_caption(comparison.head)));
  }
  return line("Base " + (comparison.base ? run_caption(*comparison.base) : "none")) +
         line("Head " + run_caption(comparison.head));
}

std::string render_rows(const std::vector<Row>& rows, const os::Terminal& terminal) {
  const bool one_metric =
      std::ranges::all_of(rows, [&](const Row& row) { return row.metric == rows.front().metric; });
  Table table({{"Benchmark", Align::left, Squeeze::name},
               {"Metric", Align::left, Squeeze::shorten},
               {"Base", Align::right, Squeeze::drop_first},
               {"Head", Align::right, Squeeze::drop},
               {"Change", Align::right},
               {"Interval", Align::right, Squeeze::drop},
               {"Verdict"},
               {"", Align::left, Squeeze::wrap}});
  std::string section;
  for (const Row& row : rows) {
    if (row.section != std::exchange(section, row.section)) table.add_heading(section);
    const auto value = [&](const std::optional<double>& number) {
      return Cell{number ? format_quantity(*number, row.unit) : "-"};
    };
    table.add_row({{(section.empty() ? "" : "  ") + row.id},
                   {one_metric ? "" : row.metric},
                   value(row.base),
                   value(row.head),
                   change_cell(row),
                   {interval_text(row), Style::dim},
                   {name_of(row.verdict), style_of(row.verdict)},
                   {join_known({label_text(row), remark_on(row)}, "; "),
                    row.gate_failed || row.undecided ? Style::red : Style::dim}});
    for (const std::string& function : function_lines(row)) table.add_detail(function);
  }
  return table.render(terminal);
}

}  // namespace

Cell change_cell(const Row& row) { return {change_text(row), style_of(row.verdict)}; }

std::string verdict_counts(const Comparison& comparison) {
  std::map<Verdict, int> counts;
  for (const Row& row : comparison.rows) ++counts[row.verdict];
  Strings parts;
  for (const auto& [verdict, count] : counts)
    parts.push_back(fmt::format("{} {}", count, name_of(verdict)));
  return parts.empty() ? "no rows" : join(parts, ", ");
}

Strings summary_lines(const Comparison& comparison) {
  Strings lines;
  for (const GeometricMean& mean : comparison.means) {
    lines.push_back(fmt::format("Geometric mean of {}: {} over {}", mean.metric,
                                format_change(mean.ratio - 1), count_of(mean.count, "benchmark")));
  }
  Strings sources;
  for (const Row& row : comparison.rows) {
    std::string source = row.rounds > 0 ? "paired rounds" : "the spread of earlier runs";
    if (row.evidence == Evidence::samples)
      source = "each run's own samples, which is weaker evidence";
    if (row.evidence == Evidence::repeats) continue;
    if (row.interval && (row.rounds > 0 || row.evidence != Evidence::exact) &&
        !contains(sources, source))
      sources.push_back(source);
  }
  if (!sources.empty()) {
    lines.push_back(fmt::format("Intervals have {:g}% confidence for the whole suite, from {}",
                                comparison.confidence * 100, join(sources, " or ")));
  }
  if (const auto count = std::ranges::count(comparison.rows, Evidence::placements, &Row::evidence);
      count > 0)
    lines.push_back(fmt::format(
        "Measured over placements, with both sides relinked in several code layouts: {}",
        count_of(count, "row")));
  const auto has_range = [](const Row& row) { return row.evidence == Evidence::repeats; };
  if (const auto count = std::ranges::count_if(comparison.rows, &Row::is_rechecked); count > 0) {
    lines.push_back(fmt::format("Measured again when head was run: {}{}", count_of(count, "row"),
                                std::ranges::any_of(comparison.rows, has_range)
                                    ? "; for a few samples, the interval is their range"
                                    : ""));
  }
  if (std::string advice = advice_on(comparison); !advice.empty())
    lines.push_back(std::move(advice));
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

std::string render_comparison(const Comparison& comparison, const os::Terminal& terminal) {
  std::string summary;
  for (const std::string& line : summary_lines(comparison))
    summary += paragraph(line, 0, Style::plain, terminal);
  summary += render_explain_command(comparison.explain_command, terminal);
  summary += render_gate(comparison.gate, terminal);
  return join_known(
      {render_sides(comparison, terminal), render_rows(comparison.rows, terminal), summary}, "\n");
}

}  // namespace benched
