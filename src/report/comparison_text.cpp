#include "benched/report/comparison_text.h"

#include <algorithm>
#include <cmath>

#include "benched/base/units.h"
#include "benched/report/run_text.h"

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
                   {name_of(row.verdict), style_of(row.verdict)},
                   {row.note, row.gate_failed ? Style::red : Style::dim}});
  }
  return table.render(terminal);
}

}  // namespace

Cell change_cell(const Row& row) {
  if (!row.ratio || row.verdict == Verdict::incompatible) return {};
  // A negative base would turn the sign around.
  return {format_change((*row.ratio - 1) * (row.base < 0 ? -1 : 1)), style_of(row.verdict)};
}

std::string gate_summary(const Comparison& comparison) {
  if (!comparison.is_gate) return {};
  const std::string judged = count_of(comparison.count_benchmarks(&Row::judged), "benchmark");
  const std::size_t failed = comparison.count_benchmarks(&Row::gate_failed);
  if (failed > 0)
    return fmt::format("Gate failed: {} judged, {} over the threshold", judged, failed);
  if (!passed(comparison)) return fmt::format("Gate not passed: {} judged", judged);
  if (!comparison.base) return fmt::format("Gate passed without a baseline: {} judged", judged);
  return fmt::format("Gate passed: {} judged", judged);
}

std::string render_comparison(const Comparison& comparison, const os::Terminal& terminal) {
  std::string summary;
  for (const GeometricMean& mean : comparison.means) {
    summary +=
        paragraph(fmt::format("Geometric mean of {}: {} over {}", mean.metric,
                              format_change(mean.ratio - 1), count_of(mean.count, "benchmark")),
                  0, Style::plain, terminal);
  }
  summary += paragraph(gate_summary(comparison), 0, passed(comparison) ? Style::green : Style::red,
                       terminal);
  Strings parts{render_sides(comparison, terminal), render_rows(comparison.rows, terminal),
                summary};
  std::erase(parts, "");
  return join(parts, "\n");
}

}  // namespace benched
