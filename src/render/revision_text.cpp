#include "benched/render/revision_text.h"

#include <algorithm>

#include "benched/analysis/row_text.h"
#include "benched/base/hash.h"
#include "benched/base/units.h"
#include "benched/model/json_values.h"
#include "benched/render/comparison_text.h"
#include "benched/render/explanation.h"
#include "function_json.h"

namespace benched {
namespace {

Cell outcome_cell(Backfilled outcome) {
  const std::array<Cell, 5> cells{{{"measured", Style::green},
                                   {"already measured", Style::dim},
                                   {"failed", Style::red},
                                   {"does not build", Style::yellow},
                                   {"no benchmarks", Style::yellow}}};
  return cells.at(static_cast<std::size_t>(outcome));
}

Json hashes_of(const std::vector<os::Commit>& commits) {
  Json hashes = Json::array();
  for (const os::Commit& commit : commits) hashes.push_back(commit.hash);
  return hashes;
}

std::string values_of(const Row& row) {
  return fmt::format("{} {}: {} to {}, {}", row.id, row.metric,
                     format_quantity(row.base.value_or(NAN), row.unit),
                     format_quantity(row.head.value_or(NAN), row.unit), effect_text(row));
}

}  // namespace

std::string render_backfill(const std::vector<BackfillStep>& steps, const os::Terminal& terminal) {
  Table table({{"Commit"},
               {"Date (UTC)", Align::left, Squeeze::drop},
               {"Outcome"},
               {"Run", Align::left, Squeeze::drop},
               {"Subject", Align::left, Squeeze::shorten}});
  for (const BackfillStep& step : steps) {
    table.add_row({{short_hash(step.commit.hash), Style::bold},
                   {format_minute(step.commit.date)},
                   outcome_cell(step.outcome),
                   {short_hash(step.run_id)},
                   {step.commit.subject_line}});
  }
  return table.render(terminal);
}

std::string render_backfill_json(const std::vector<BackfillStep>& steps) {
  Json array = Json::array();
  for (const BackfillStep& step : steps) {
    array.push_back({{"revision", step.commit.hash},
                     {"outcome", name_of(step.outcome)},
                     {"run_id", text_or_null(step.run_id)}});
    if (!step.problem.empty()) array.back()["problem"] = step.problem;
  }
  return printed(array);
}

std::string render_bisection(const Bisection& bisection, const os::Terminal& terminal) {
  const auto line = [&](const std::string& text, std::size_t indent = 0, Style style = {}) {
    return paragraph(text, indent, style, terminal);
  };
  const std::string range = short_hash(bisection.good.hash) + ".." + short_hash(bisection.bad.hash);
  if (bisection.commits.empty()) {
    const bool is_open = bisection.overall.verdict == Verdict::inconclusive;
    return line(fmt::format("{} in {}, so no commit is named.",
                            is_open ? "Noise hides whether there is a regression"
                                    : "The regression does not reproduce",
                            range),
                0, Style::bold) +
           line(values_of(bisection.overall), 2) +
           line(bisection.overall.verdict == Verdict::placement
                    ? "The code only moved: " + remark_on(bisection.overall) + "."
                    : "") +
           line(is_open ? "A larger --budget may settle it." : "");
  }
  std::string text = line(bisection.commits.size() == 1
                              ? "The regression comes from this commit:"
                              : fmt::format("The regression is among these {} commits, since {}:",
                                            bisection.commits.size(), bisection.obstacle));
  for (const os::Commit& commit : bisection.commits)
    text += line(commit.hash + " " + commit.subject_line, 2, Style::bold);
  if (const auto& effect = bisection.effect) {
    text += line(values_of(*effect), 2, Style::red);
    for (const std::string& function : function_lines(*effect))
      text += list_item(function, terminal);
    text += render_explain_command(bisection.explain_command, terminal);
    if (effect->worsening > 2 * bisection.overall.worsening.value_or(INFINITY)) {
      text += line(
          "Most of that was undone later, so what is left may have another cause; bisect again "
          "from a later good commit.",
          0, Style::yellow);
    }
  }
  for (const os::Commit& commit : bisection.skipped)
    text += line(fmt::format("Skipped {}, which {}", short_hash(commit.hash),
                             bisection.skip_reasons.at(commit.hash)),
                 0, Style::yellow);
  return text +
         line(fmt::format("All of {} is {}. It took {}{}.", range, effect_text(bisection.overall),
                          count_of(bisection.comparisons, "comparison"),
                          bisection.skipped.empty()
                              ? ""
                              : ", and skipped " + count_of(bisection.skipped.size(), "commit")),
              0, Style::dim);
}

std::string render_bisection_json(const Bisection& bisection) {
  const Row& row = bisection.effect ? *bisection.effect : bisection.overall;
  const Json json{{"commits", hashes_of(bisection.commits)},
                  {"good", bisection.good.hash},
                  {"bad", bisection.bad.hash},
                  {"id", row.id},
                  {"metric", row.metric},
                  {"ratio", or_null(row.ratio)},
                  {"interval", row.interval ? Json{row.interval->low, row.interval->high} : Json()},
                  {"overall_ratio", or_null(bisection.overall.ratio)},
                  {"overall_verdict", name_of(bisection.overall.verdict)},
                  {"functions", functions_json(row.functions)},
                  {"kind_of_change", text_or_null(row.kind_of_change)},
                  {"skipped", hashes_of(bisection.skipped)},
                  {"skip_reasons", bisection.skip_reasons}};
  return printed(json);
}

}  // namespace benched
