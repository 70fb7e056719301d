#include "benched/analysis/row_text.h"

#include <algorithm>

#include "benched/base/units.h"

namespace benched {

std::string change_text(const Row& row) {
  if (!row.ratio || row.verdict == Verdict::incompatible) return {};
  return format_change(row.change());
}

std::string interval_text(const Row& row) {
  if (!row.interval) return {};
  const double sign = row.base.value_or(0) < 0 ? -1 : 1;
  const auto [low, high] =
      std::minmax({sign * (row.interval->low - 1), sign * (row.interval->high - 1)});
  if (row.evidence == Evidence::exact) return "exact";
  return format_change(low) + " to " + format_change(high);
}

std::string effect_text(const Row& row) {
  const std::string interval = row.evidence == Evidence::exact ? "" : interval_text(row);
  if (!row.ratio)
    return row.head == row.base ? "still 0"
                                : format_quantity(row.head.value_or(NAN), row.unit) + " from 0";
  return change_text(row) + (interval.empty() ? "" : " (" + interval + ")");
}

std::string label_text(const Row& row) {
  if (!row.base_label) return row.label;
  return join_known(
      {row.label, row.base_label->empty() ? "(a new label)"
                                          : fmt::format("(the label was '{}')", *row.base_label)},
      " ");
}

std::string verdict_word(const Row& row) {
  if (row.undecided || (row.gate_failed && row.verdict != Verdict::regressed)) return "undecided";
  if (row.verdict != Verdict::inconclusive) return name_of(row.verdict);
  return row.is_compared() ? "no clear change" : "not compared";
}

std::string verdict_counts(const std::vector<const Row*>& rows) {
  std::map<std::pair<Verdict, std::string>, int> counts;
  for (const Row* row : rows) {
    const std::string word = verdict_word(*row);
    ++counts[{word == "undecided" ? Verdict::regressed : row->verdict, word}];
  }
  Strings parts;
  for (const auto& [verdict, count] : counts)
    parts.push_back(fmt::format(
        "{} {}{}", count, verdict.second == "no clear change" ? "with " : "", verdict.second));
  return parts.empty() ? "no rows" : join(parts, ", ");
}

Strings remarks_on(const Row& row) {
  const bool is_flagged = is_change(row.verdict);
  std::string counts = row.is_counted && row.evidence != Evidence::exact ? "the counts vary" : "";
  if (row.instruction_ratio &&
      (row.verdict != Verdict::unchanged || std::abs(*row.instruction_ratio - 1) >= 0.0005))
    counts = row.instruction_ratio == 1
                 ? "same instructions"
                 : "instructions " + format_change(*row.instruction_ratio - 1);
  std::string placement = row.is_unplaced ? unplaced_remark : "";
  if (row.ratio_as_built && row.ratio &&
      (row.verdict == Verdict::placement || std::abs(*row.ratio_as_built - *row.ratio) >= 0.02))
    placement = fmt::format("{} as built", format_change(*row.ratio_as_built - 1));
  const bool passes = row.verdict == Verdict::regressed && row.judged && !row.gate_failed &&
                      !row.undecided && !row.accepted;
  Strings remarks{passes ? "passes " + row.thresholds : "",
                  row.note,
                  placement,
                  is_flagged && row.within_noise ? "within noise" : "",
                  is_flagged && row.evidence == Evidence::repeats ? "it keeps repeating" : "",
                  counts};
  std::erase(remarks, "");
  return remarks;
}

}  // namespace benched
