#include "benched/render/explanation.h"

#include "benched/analysis/row_text.h"
#include "benched/base/units.h"
#include "benched/render/table.h"

namespace benched {
namespace {

constexpr std::size_t most_rows = 12;

std::string signed_quantity(double value, const std::string& unit) {
  return value == 0 ? "0" : (value > 0 ? "+" : "-") + format_quantity(std::abs(value), unit);
}

std::string file_and_line(const FunctionChange& function) {
  return fs::path(function.place).filename();
}

/// Short, unless another of them would then read the same.
std::string name_among(const FunctionChange& function, const std::vector<FunctionChange>& all) {
  const std::string brief = short_function_name(function.name);
  const auto same = std::ranges::count(
      all, brief, [](const FunctionChange& one) { return short_function_name(one.name); });
  return same > 1 ? function.name : brief;
}

Cell sides_cell(double base, double head) {
  if (base == 0 && head == 0) return {};
  return {(base != head ? format_quantity(base, "") + " → " : "") + format_quantity(head, "")};
}

Cell place_cell(const FunctionChange& function) {
  return {join_known({file_and_line(function), function.remark}, ", "), Style::dim};
}

std::vector<Cell> change_cells(const std::string& name, const FunctionChange& one,
                               const std::string& unit) {
  const Style direction = one.change() > 0 ? Style::red : Style::green;
  return {{name},
          {format_quantity(one.base.own, unit)},
          {format_quantity(one.head.own, unit)},
          {signed_quantity(one.change(), unit), one.change() == 0 ? Style::plain : direction},
          {unit.empty() ? signed_quantity(one.head.inclusive - one.base.inclusive, unit) : ""},
          sides_cell(one.base.calls, one.head.calls),
          sides_cell(one.base.allocations, one.head.allocations),
          place_cell(one)};
}

std::vector<Cell> share_cells(const std::string& name, const FunctionChange& one, double total) {
  return {{name},
          {},
          {format_quantity(one.head.own, "")},
          {fmt::format("{:.1f}%", 100 * one.head.own / total)},
          {format_quantity(one.head.inclusive, "")},
          sides_cell(one.head.calls, one.head.calls),
          sides_cell(one.head.allocations, one.head.allocations),
          place_cell(one)};
}

std::string render_functions(const ProfileDifference& difference, const std::string& unit,
                             bool has_base, const os::Terminal& terminal) {
  std::vector<FunctionChange> shown = difference.functions;
  // Samples differ a little by chance everywhere.
  const double least = unit.empty() ? 0 : 0.01 * difference.head.total();
  std::erase_if(shown, [&](const FunctionChange& one) {
    return one.base.own + one.head.own == 0 ||
           std::max(std::abs(one.change()), std::abs(one.head.inclusive - one.base.inclusive)) <=
               least;
  });
  const std::size_t all = shown.size();
  shown.resize(std::min(all, most_rows));
  Table table(
      {{"Function", Align::left, Squeeze::shorten},
       {"Base", Align::right, Squeeze::drop_first},
       {has_base ? "Head" : "Own", Align::right, has_base ? Squeeze::drop_first : Squeeze::keep},
       {has_base ? "Own" : "Share", Align::right},
       {"Inclusive", Align::right},
       {"Calls", Align::right, Squeeze::drop},
       {"Allocations", Align::right, Squeeze::drop},
       {"", Align::left, Squeeze::wrap}});
  for (const FunctionChange& one : shown) {
    table.add_row(has_base ? change_cells(name_among(one, shown), one, unit)
                           : share_cells(name_among(one, shown), one, difference.head.total()));
  }
  return table.render(terminal) +
         paragraph(all > shown.size() ? fmt::format("and {}; --format json has them all",
                                                    count_of(all - shown.size(), "more function"))
                                      : "",
                   0, Style::dim, terminal);
}

std::string totals_text(const ExplainedBenchmark& benchmark) {
  const double base = benchmark.counted.base.total();
  const double head = benchmark.counted.head.total();
  if (!benchmark.has_base)
    return fmt::format("{} instructions an iteration", format_quantity(head, ""));
  if (base == head)
    return fmt::format("the same {} instructions an iteration", format_quantity(head, ""));
  return fmt::format("{} to {} instructions an iteration, {}", format_quantity(base, ""),
                     format_quantity(head, ""),
                     base > 0 ? format_change(head / base - 1) : "from none");
}

}  // namespace

std::string function_text(const FunctionChange& function) {
  const double allocations = function.head.allocations - function.base.allocations;
  const std::string place = file_and_line(function);
  return join_known(
      {fmt::format("{} instructions in {}{}", signed_quantity(function.change(), ""),
                   short_function_name(function.name), place.empty() ? "" : " (" + place + ")"),
       allocations == 0 ? ""
                        : signed_quantity(allocations, "") +
                              (std::abs(allocations) == 1 ? " allocation" : " allocations"),
       function.remark},
      ", ");
}

std::string render_explanation(const Explanation& explanation, const os::Terminal& terminal) {
  Strings parts;
  if (!explanation.base.empty())
    parts.push_back(paragraph(fmt::format("From {} to {}", explanation.base, explanation.head), 0,
                              Style::dim, terminal));
  for (const ExplainedBenchmark& benchmark : explanation.benchmarks) {
    std::string text =
        paragraph(benchmark.id + ": " + totals_text(benchmark), 0, Style::bold, terminal) +
        render_functions(benchmark.counted, "", benchmark.has_base, terminal);
    for (const std::string& note : benchmark.notes)
      text += paragraph(note, 0, Style::yellow, terminal);
    if (const auto& sampled = benchmark.sampled) {
      text += paragraph("Time in one iteration, sampled by perf", 0, Style::bold, terminal) +
              render_functions(*sampled, "s", true, terminal);
    }
    parts.push_back(text);
  }
  return join(parts, "\n");
}

}  // namespace benched
