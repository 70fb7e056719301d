#include "benched/render/comparison_text.h"

#include <algorithm>
#include <cmath>

#include "benched/base/units.h"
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

bool passed(const Comparison& comparison) {
  return comparison.failures.empty() && comparison.count_benchmarks(&Row::gate_failed) == 0;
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
  Table table({{"Benchmark", Align::left, Squeeze::shorten},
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
                   {remark_on(row), row.gate_failed ? Style::red : Style::dim}});
  }
  return table.render(terminal);
}

}  // namespace

Cell change_cell(const Row& row) {
  if (!row.ratio || row.verdict == Verdict::incompatible) return {};
  // A negative base would turn the sign around.
  return {format_change((*row.ratio - 1) * (row.base < 0 ? -1 : 1)), style_of(row.verdict)};
}

std::string interval_text(const Row& row) {
  if (!row.interval) return {};
  const double sign = row.base < 0 ? -1 : 1;
  const auto [low, high] =
      std::minmax({sign * (row.interval->low - 1), sign * (row.interval->high - 1)});
  if (row.evidence == Evidence::exact) return "exact";
  return format_change(low) + " to " + format_change(high);
}

std::string remark_on(const Row& row) {
  const bool is_flagged = row.verdict == Verdict::regressed || row.verdict == Verdict::improved;
  if (!is_flagged || !row.within_noise) return row.note;
  return row.note + (row.note.empty() ? "" : ", ") + "within noise";
}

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
    std::string source = row.pairs > 0 ? "paired processes" : "the spread of earlier runs";
    if (row.evidence == Evidence::samples)
      source = "each run's own samples, which is weaker evidence";
    if (row.interval && !contains(sources, source)) sources.push_back(source);
  }
  if (!sources.empty()) {
    lines.push_back(fmt::format("Intervals hold together with {:g}% confidence, from {}",
                                comparison.confidence * 100, join(sources, " or ")));
  }
  return lines;
}

std::string gate_summary(const Comparison& comparison) {
  if (!comparison.is_gate) return {};
  std::string counts = count_of(comparison.count_benchmarks(&Row::judged), "benchmark") + " judged";
  const auto add = [&](std::size_t count, const char* what) {
    if (count > 0) counts += fmt::format(", {} {}", count, what);
  };
  const std::size_t failed = comparison.count_benchmarks(&Row::gate_failed);
  add(failed, "failed");
  add(comparison.count_benchmarks(&Row::accepted), "accepted");
  add(std::ranges::count_if(
          comparison.rows,
          [](const Row& row) { return row.gated && row.verdict == Verdict::inconclusive; }),
      "inconclusive");
  if (failed > 0) return "Gate failed: " + counts;
  if (!passed(comparison)) return "Gate not passed: " + counts;
  return (comparison.base ? "Gate passed: " : "Gate passed without a baseline: ") + counts;
}

std::string render_comparison(const Comparison& comparison, const os::Terminal& terminal) {
  std::string summary;
  for (const std::string& line : summary_lines(comparison))
    summary += paragraph(line, 0, Style::plain, terminal);
  summary += paragraph(gate_summary(comparison), 0, passed(comparison) ? Style::green : Style::red,
                       terminal);
  return join_known(
      {render_sides(comparison, terminal), render_rows(comparison.rows, terminal), summary}, "\n");
}

}  // namespace benched
