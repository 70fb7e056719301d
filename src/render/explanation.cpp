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

std::string signed_margin(const FunctionChange& function) {
  return function.margin ? "±" + format_quantity(*function.margin, "s") : "";
}

std::string file_and_line(const FunctionChange& function) {
  return function.place.empty() ? function.local_to : fs::path(function.place).filename().string();
}

std::string function_text(const FunctionFigures& function) {
  const auto& [time, counts] = function;
  const std::string instructions =
      counts ? signed_quantity(counts->change(), "") + " instructions" : "";
  const double allocations = counts ? counts->head.allocations - counts->base.allocations : 0;
  const std::string place = file_and_line(function.either());
  return join_known(
      {fmt::format(
           "{} in {}{}",
           time ? signed_quantity(time->change(), "s") + " " + signed_margin(*time) : instructions,
           short_function_name(function.either().name), place.empty() ? "" : " (" + place + ")"),
       time && counts && counts->change() != 0 ? instructions : "",
       allocations == 0 ? ""
                        : signed_quantity(allocations, "") +
                              (std::abs(allocations) == 1 ? " allocation" : " allocations"),
       function.either().remark},
      ", ");
}

/// Short, unless an overload among them would then read the same.
std::string name_among(const std::string& name, const std::vector<FunctionFigures>& all) {
  const std::string brief = short_function_name(name);
  const bool is_ambiguous = std::ranges::any_of(all, [&](const FunctionFigures& other) {
    return other.either().name != name && short_function_name(other.either().name) == brief;
  });
  return is_ambiguous ? name : brief;
}

Style style_of_change(double change) { return change > 0 ? Style::red : Style::green; }

Cell sides_cell(const std::optional<FunctionChange>& counts, double FunctionCost::* figure,
                bool has_base) {
  if (!counts) return {};
  const double head = counts->head.*figure;
  const double base = has_base ? counts->base.*figure : head;
  if (base == 0 && head == 0) return {};
  return {(base != head ? format_quantity(base, "") + " → " : "") + format_quantity(head, "")};
}

/// Base, head, change, margin and instructions.
std::array<Cell, 5> change_cells(const FunctionFigures& function) {
  const auto& [time, counts] = function;
  const Cell instructions{counts ? signed_quantity(counts->change(), "") : ""};
  if (!time) return {Cell(), {}, {}, {}, instructions};
  return {Cell{format_quantity(time->base.own, "s")},
          {format_quantity(time->head.own, "s")},
          {signed_quantity(time->change(), "s"),
           time->is_blamed ? style_of_change(time->change()) : Style::dim},
          {signed_margin(*time), Style::dim},
          instructions};
}

/// In the same columns: inclusive time, own time, its share, nothing, and instructions.
std::array<Cell, 5> share_cells(const FunctionFigures& function,
                                const ExplainedBenchmark& benchmark) {
  const auto& [time, counts] = function;
  const Cell instructions{counts ? format_quantity(counts->head.own, "") : ""};
  if (!time || !benchmark.timed) return {Cell(), {}, {}, {}, instructions};
  return {Cell{format_quantity(time->head.inclusive, "s")},
          {format_quantity(time->head.own, "s")},
          {fmt::format("{:.1f}%", 100 * time->head.own / benchmark.timed->head.total())},
          {},
          instructions};
}

std::vector<FunctionFigures> functions_to_show(const ExplainedBenchmark& benchmark) {
  std::vector<FunctionFigures> shown = benchmark.functions();
  const double least_seconds = benchmark.timed ? benchmark.timed->head.total() / 1000 : 0;
  std::erase_if(shown, [&](const FunctionFigures& one) {
    const bool has_time =
        one.time && (benchmark.has_base ? one.time->is_blamed : one.time->head.own > least_seconds);
    return !has_time && (!one.counts || one.counts->change() == 0);
  });
  if (!benchmark.has_base) {
    std::ranges::stable_sort(shown, std::greater(), [](const FunctionFigures& one) {
      return one.time ? one.time->head.own : 0;
    });
  }
  return shown;
}

std::string render_functions(const ExplainedBenchmark& benchmark, const os::Terminal& terminal) {
  const bool has_base = benchmark.has_base;
  std::vector<FunctionFigures> shown = functions_to_show(benchmark);
  const std::size_t all = shown.size();
  if (all == 0) return {};
  shown.resize(std::min(all, most_rows));
  Table table(
      {{"Function", Align::left, Squeeze::shorten},
       {has_base ? "Base" : "Inclusive", Align::right, Squeeze::drop_first},
       {has_base ? "Head" : "Own", Align::right, has_base ? Squeeze::drop_first : Squeeze::keep},
       {has_base ? "Change" : "Share", Align::right},
       {"Noise", Align::right},
       {"Instructions", Align::right, Squeeze::drop},
       {"Calls", Align::right, Squeeze::drop_first},
       {"Allocations", Align::right, Squeeze::drop},
       {"", Align::left, Squeeze::wrap}});
  for (const FunctionFigures& one : shown) {
    std::vector<Cell> cells{{name_among(one.either().name, shown)}};
    std::ranges::copy(has_base ? change_cells(one) : share_cells(one, benchmark),
                      std::back_inserter(cells));
    cells.insert(
        cells.end(),
        {sides_cell(one.counts, &FunctionCost::calls, has_base),
         sides_cell(one.counts, &FunctionCost::allocations, has_base),
         {join_known({file_and_line(one.either()), one.either().remark}, ", "), Style::dim}});
    table.add_row(std::move(cells));
  }
  return table.render(terminal) +
         paragraph(all > shown.size() ? fmt::format("and {}; --format json has them all",
                                                    count_of(all - shown.size(), "more function"))
                                      : "",
                   0, Style::dim, terminal);
}

std::string render_lines(const std::vector<LineChange>& lines, const os::Terminal& terminal) {
  if (lines.empty()) return {};
  Table table({{"Line"},
               {"Base", Align::right, Squeeze::drop_first},
               {"Head", Align::right},
               {"Change", Align::right},
               {"", Align::left, Squeeze::shorten}});
  for (const auto& [place, text, base, head] : lines) {
    table.add_row(
        {{fs::path(place).filename()},
         {base ? format_quantity(*base, "s") : ""},
         {format_quantity(head, "s")},
         base ? Cell{signed_quantity(head - *base, "s"), style_of_change(head - *base)} : Cell(),
         {text}});
  }
  return table.render(terminal);
}

std::string time_text(const ExplainedBenchmark& benchmark) {
  if (const auto& row = benchmark.time; row && row->base && row->head) {
    return fmt::format("{} to {}, {}, {}", format_quantity(*row->base, "s"),
                       format_quantity(*row->head, "s"), effect_text(*row),
                       row->kind_of_change.empty() ? name_of(row->verdict) : row->kind_of_change);
  }
  return benchmark.timed ? format_quantity(benchmark.timed->head.total(), "s") + " an iteration"
                         : "";
}

std::string instructions_text(const ProfileDifference& counted, bool has_base) {
  const double base = counted.base.total();
  const double head = counted.head.total();
  if (!has_base || base == head)
    return fmt::format("{}{} instructions an iteration", has_base ? "the same " : "",
                       format_quantity(head, ""));
  return fmt::format("{} to {} instructions an iteration, {}", format_quantity(base, ""),
                     format_quantity(head, ""),
                     base > 0 ? format_change(head / base - 1) : "from none");
}

}  // namespace

std::vector<FunctionFigures> ExplainedBenchmark::functions() const {
  const std::vector<FunctionChange> none;
  return side_by_side(timed ? timed->functions : none, counted ? counted->functions : none);
}

Strings function_lines(const Row& row) {
  Strings lines;
  for (const FunctionFigures& function : row.functions) {
    // Instructions alone say nothing of a time that other functions are blamed for.
    if (function.time || row.kind_of_change.empty())
      lines.push_back(
          join_known({lines.empty() ? row.kind_of_change : "", function_text(function)}, ": "));
  }
  return lines;
}

Strings totals_of(const ExplainedBenchmark& benchmark) {
  Strings lines{time_text(benchmark),
                benchmark.counted ? instructions_text(*benchmark.counted, benchmark.has_base) : ""};
  std::erase(lines, "");
  return lines;
}

std::string render_explanation(const Explanation& explanation, const os::Terminal& terminal) {
  Strings parts;
  if (!explanation.base.empty())
    parts.push_back(paragraph(fmt::format("From {} to {}", explanation.base, explanation.head), 0,
                              Style::dim, terminal));
  for (const ExplainedBenchmark& benchmark : explanation.benchmarks) {
    std::string text = paragraph(benchmark.id, 0, Style::bold, terminal);
    for (const std::string& line : totals_of(benchmark))
      text += paragraph(line, 0, Style::plain, terminal);
    text += render_functions(benchmark, terminal) + render_lines(benchmark.lines, terminal);
    for (const std::string& note : benchmark.notes)
      text += paragraph(note, 0, Style::yellow, terminal);
    parts.push_back(text);
  }
  return join(parts, "\n");
}

}  // namespace benched
