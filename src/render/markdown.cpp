#include "benched/render/markdown.h"

#include <cctype>

#include "benched/base/unicode.h"
#include "benched/base/units.h"
#include "benched/model/result_marks.h"
#include "benched/render/comparison_text.h"
#include "benched/render/explanation.h"
#include "benched/render/run_text.h"

namespace benched {
namespace {

/// GitHub takes 65,536 characters. The rest is for the lines that close the comment.
constexpr std::size_t size_limit = 60000;
constexpr std::size_t longest_text = 300;
constexpr std::size_t most_message_lines = 6;

constexpr std::string_view table_head =
    "| Benchmark | Metric | Base | Head | Change | Interval | Verdict |\n"
    "| --- | --- | ---: | ---: | ---: | ---: | --- |\n";

std::string table_row(const Row& row) {
  const auto value = [&](const std::optional<double>& number) {
    return number ? markdown_text(format_quantity(*number, row.unit)) : "";
  };
  const std::string verdict =
      row.gate_failed ? "**" + name_of(row.verdict) + "**" : name_of(row.verdict);
  const std::string remark = remark_on(row);
  std::string functions;
  for (const std::string& function : function_lines(row))
    functions += fmt::format("| ↳ {} | | | | | | |\n", markdown_text(function));
  return fmt::format(
      "| {} | {} | {} | {} | {} | {} | {}{} |\n{}",
      markdown_text(join_known(
          {row.section.starts_with("Variant ") ? row.section : "", row.id, label_text(row)},
          " · ")),
      markdown_text(row.metric), value(row.base), value(row.head), change_text(row),
      interval_text(row), verdict, remark.empty() ? "" : ": " + markdown_text(remark), functions);
}

/// Appends as many as fit, and says how many did not.
void append_table(std::string& text, const std::vector<const Row*>& rows) {
  text += table_head;
  std::size_t shown = 0;
  for (; shown < rows.size(); ++shown) {
    const std::string line = table_row(*rows[shown]);
    if (text.size() + line.size() > size_limit) break;
    text += line;
  }
  if (shown < rows.size())
    text += fmt::format("\n{} did not fit.\n", count_of(rows.size() - shown, "more row"));
}

bool matters(const Row& row) {
  if (row.gate_failed || row.undecided || row.accepted || row.verdict == Verdict::placement)
    return true;
  if (row.verdict == Verdict::unchanged) return false;
  return row.verdict == Verdict::inconclusive
             ? !row.within_noise
             : !row.within_noise || row.evidence == Evidence::samples;
}

std::string how_to_accept(const std::vector<Row>& rows) {
  constexpr std::size_t most_trailers = 3;
  Strings trailers;
  for (const Row& row : rows) {
    const std::string trailer = "    Benched-Accept: " + printable(row.id);
    if (row.gate_failed && row.id.size() < longest_text && trailers.size() < most_trailers &&
        !contains(trailers, trailer))
      trailers.push_back(trailer);
  }
  if (trailers.empty()) return {};
  return fmt::format(
      "\nIf a slowdown is intended, name the benchmark, or a glob, in a commit's message:\n\n{}\n",
      join(trailers, "\n"));
}

std::string closing_mark(const Comparison& comparison) {
  const bool has_moved = std::ranges::any_of(comparison.rows, [](const Row& row) {
    return row.accepted || (is_change(row.verdict) && matters(row));
  });
  return has_moved || !comparison.gate.passed() ? "" : fmt::format("\n{}\n", nothing_moved_mark);
}

}  // namespace

std::string markdown_text(const std::string& text) {
  const std::string shown = shorten(printable(text), longest_text).substr(0, 4 * longest_text);
  std::string result;
  for (const char letter : valid_utf8(shown)) {
    if (contains(std::string_view("<>&|@"), letter)) {
      result += fmt::format("&#{};", static_cast<int>(letter));
      if (letter == '@') result += "&#8203;";
      continue;
    }
    const bool is_inside_word =
        letter == '_' && !result.empty() && std::isalnum(result.back() & 0xFF) != 0;
    if (contains(std::string_view("\\`*_[]~$#!"), letter) && !is_inside_word) result += '\\';
    result += letter;
  }
  return result;
}

std::string markdown_messages(const GateOutcome& gate) {
  Strings messages;
  for (const Error& failure : gate.failures) {
    if (failure.kind() != ErrorKind::gate) messages.emplace_back(failure.what());
  }
  for (const std::string& warning : gate.warnings) messages.push_back("Warning: " + warning);
  std::string text;
  for (std::size_t i = 0; i < messages.size(); ++i) {
    if (text.size() > size_limit / 4)
      return text +
             fmt::format("- {} did not fit.\n\n", count_of(messages.size() - i, "more message"));
    Strings lines = split_lines(messages[i]);
    lines.resize(std::min(lines.size(), most_message_lines));
    std::ranges::transform(lines, lines.begin(), markdown_text);
    text += "- " + join(lines, "<br>") + "\n";
  }
  return text.empty() ? text : text + "\n";
}

std::string render_markdown(const Comparison& comparison) {
  const std::string gate = comparison.gate.summary();
  std::string text =
      fmt::format("**{}** ({})\n\n", gate.empty() ? "No gate" : gate, verdict_counts(comparison));
  text += markdown_messages(comparison.gate);
  if (comparison.base)
    text += fmt::format("Base: {}  \n", markdown_text(run_caption(*comparison.base)));
  text += fmt::format("Head: {}\n\n", markdown_text(run_caption(comparison.head)));
  for (const std::string& line : summary_lines(comparison)) text += markdown_text(line) + "\n\n";

  std::vector<const Row*> shown;
  std::vector<const Row*> folded;
  for (const Row& row : comparison.rows) (matters(row) ? shown : folded).push_back(&row);
  if (!shown.empty()) append_table(text, shown);
  // Indented, since no text can end such a block.
  if (const std::string& command = comparison.explain_command;
      !command.empty() && command.size() < 1000)
    text += fmt::format("\nTo see where it went:\n\n    {}\n", printable(command));
  text += how_to_accept(comparison.rows);
  if (folded.empty()) return text + closing_mark(comparison);
  text += fmt::format("\n<details><summary>{}</summary>\n\n",
                      count_of(folded.size(), shown.empty() ? "row" : "other row"));
  append_table(text, folded);
  return text + "\n</details>\n" + closing_mark(comparison);
}

}  // namespace benched
