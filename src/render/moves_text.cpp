#include <ranges>

#include "benched/analysis/row_text.h"
#include "benched/render/run_text.h"
#include "benched/render/table.h"

namespace benched {
namespace {

constexpr std::size_t most_moves_listed = 10;

/// Whether it is over the usual threshold, and the rounds that it got could not make sure.
bool is_open_move(const Row& row) {
  return row.verdict == Verdict::inconclusive && row.is_rechecked &&
         row.evidence != Evidence::noise && std::abs(row.worsening.value_or(0)) > 0.05;
}

std::string move_list(const std::string& title, Style style, std::vector<const Row*> rows,
                      const os::Terminal& terminal) {
  if (rows.empty()) return {};
  std::ranges::stable_sort(rows, std::greater(),
                           [](const Row* row) { return std::abs(row->worsening.value_or(0)); });
  std::string text = paragraph(title, 0, style, terminal);
  for (const Row* row : rows | std::views::take(most_moves_listed))
    text += list_item(join_known({row->id, label_text(*row), effect_text(*row),
                                  row->evidence == Evidence::repeats ? "each time" : ""},
                                 " "),
                      terminal);
  if (rows.size() > most_moves_listed)
    text += list_item(fmt::format("and {} more", rows.size() - most_moves_listed), terminal);
  return text;
}

}  // namespace

std::string render_moves(const Comparison& comparison, const os::Terminal& terminal) {
  if (!comparison.base || comparison.means.empty()) return {};
  std::vector<const Row*> slower;
  std::vector<const Row*> faster;
  std::vector<const Row*> open;
  for (const Row& row : comparison.rows) {
    if (is_change(row.verdict))
      (row.verdict == Verdict::regressed ? slower : faster).push_back(&row);
    if (is_open_move(row)) open.push_back(&row);
  }
  const std::string against = "run " + run_caption(*comparison.base);
  std::string text =
      slower.empty() && faster.empty()
          ? paragraph("Nothing got faster or slower since " + against, 0, Style::bold, terminal)
          : paragraph("Since " + against, 0, Style::bold, terminal);
  text += move_list("Slower", Style::red, slower, terminal) +
          move_list("Faster", Style::green, faster, terminal) +
          move_list("Too noisy to be sure of", Style::yellow, open, terminal);
  const auto is_unchecked = [](const Row& row) {
    return is_change(row.verdict) && row.has_one_sample;
  };
  std::string advice;
  if (std::ranges::any_of(comparison.rows, is_unchecked)) {
    advice = advice_on(comparison);
  } else if (!open.empty()) {
    advice = fmt::format("`{}` measures for longer", comparison.settling_command);
  } else if (std::ranges::any_of(comparison.rows, &Row::is_unplaced)) {
    advice =
        "That is from rounds of the two builds. Where the linker put the code can move a time too, "
        "which `benched ab REVISION` rules out";
  }
  return "\n" + text + paragraph(advice, 0, Style::dim, terminal);
}

}  // namespace benched
