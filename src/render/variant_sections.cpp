#include "benched/base/unicode.h"
#include "benched/base/units.h"
#include "sections.h"

namespace benched {
namespace {

/// The newest row of each variant, by its name.
using VariantRows = std::map<std::string, const OverviewRow*>;

Cell ratio_cell(const Report& report, const OverviewRow* first, const OverviewRow* other) {
  if (other == nullptr) return {};
  const std::string value = format_quantity(other->value, other->unit);
  if (first == nullptr || first == other || first->value == 0) return {value};
  const ReportRun& base = report.runs[first->run];
  const ReportRun& own = report.runs[other->run];
  // The ratio would have the difference of two commits in it.
  if (base.revision != own.revision || base.dirty != own.dirty)
    return {fmt::format("{} at {}", value, own.place()), Style::dim};
  return {fmt::format("{} ({:.2f}×)", value, other->value / first->value)};
}

}  // namespace

std::vector<Section> variant_sections(const Report& report, const Overview& overview) {
  std::map<std::string, std::map<std::size_t, VariantRows>> machines;
  for (const OverviewRow& row : overview.rows) {
    const Context& context = report.contexts[row.context];
    if (context.variant.empty()) continue;
    const OverviewRow*& newest = machines[context.machine][row.benchmark][context.variant];
    if (newest == nullptr || newest->run < row.run) newest = &row;
  }
  const Strings titles = benchmark_titles(report);
  std::vector<Section> sections;
  for (auto& [machine, benchmarks] : machines) {
    std::set<std::string> variants;
    for (const auto& [benchmark, rows] : benchmarks) {
      for (const auto& [variant, row] : rows) variants.insert(variant);
    }
    if (variants.size() < 2) continue;
    Section& section =
        sections.emplace_back(Section{"Variants on " + machine,
                                      fmt::format("Latest {}, and its ratio to {}",
                                                  metric_title(overview.metric), *variants.begin()),
                                      {{"Benchmark", Align::left, Squeeze::shorten}}});
    for (const std::string& variant : variants)
      section.columns.push_back({printable(variant), Align::right});
    for (auto& [benchmark, rows] : benchmarks) {
      std::vector<Cell>& cells = section.rows.emplace_back(std::vector<Cell>{{titles[benchmark]}});
      for (const std::string& variant : variants)
        cells.push_back(ratio_cell(report, rows[*variants.begin()], rows[variant]));
    }
  }
  return sections;
}

}  // namespace benched
