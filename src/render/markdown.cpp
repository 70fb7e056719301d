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

constexpr std::array<std::pair<const char*, const char*>, 7> markdown_columns{{{"Benchmark", "---"},
                                                                               {"Metric", "---"},
                                                                               {"Base", "---:"},
                                                                               {"Head", "---:"},
                                                                               {"Change", "---:"},
                                                                               {"Interval", "---:"},
                                                                               {"Verdict", "---"}}};
using MarkdownCells = std::array<std::string, markdown_columns.size()>;

MarkdownCells cells_of(const EntryTable::Line& line) {
  const Row& row = *line.row;
  std::string name = markdown_text(join_known(
      {row.section.starts_with("Variant ") ? row.section : "", line.name, line.label}, " · "));
  for (const std::string& function : line.functions) name += "<br>↳ " + markdown_text(function);
  return {name,
          markdown_text(line.metric),
          markdown_text(line.base),
          markdown_text(line.head),
          line.change,
          line.interval,
          join_known({row.gate_failed ? "**" + line.verdict + "**" : line.verdict,
                      markdown_text(line.remark)},
                     ": ")};
}

/// Appends as many as fit, and says how many did not.
void append_table(std::string& text, const EntryTable& table) {
  if (table.lines.empty()) return;
  std::vector<MarkdownCells> lines(2);
  std::array<bool, markdown_columns.size()> is_used{};
  std::ranges::transform(table.lines, std::back_inserter(lines), cells_of);
  for (std::size_t i = 0; i < is_used.size(); ++i) {
    is_used.at(i) = std::ranges::any_of(
        lines, [&](const MarkdownCells& cells) { return !cells.at(i).empty(); });
    std::tie(lines[0].at(i), lines[1].at(i)) = markdown_columns.at(i);
  }
  if (!table.shared_start.empty())
    lines[0][0] += fmt::format(" ({}…)", markdown_text(table.shared_start));
  for (std::size_t shown = 0; shown < lines.size(); ++shown) {
    std::string line = "|";
    for (std::size_t i = 0; i < is_used.size(); ++i)
      line += is_used.at(i) ? " " + lines[shown].at(i) + " |" : "";
    if (shown >= 2 && text.size() + line.size() > size_limit) {
      text += fmt::format("\n{} did not fit.\n", count_of(lines.size() - shown, "more row"));
      break;
    }
    text += line + "\n";
  }
  text += "\n";
}

/// The rest, and the members of each family.
void append_folded(std::string& text, const Digest& digest, const std::vector<Row>& rows) {
  std::vector<Entry> folded;
  for (const Entry& entry : digest.entries) {
    for (const Row* row : entry.rows) {
      if (entry.is_family()) folded.push_back({{row}});
    }
  }
  for (const Row* row : digest.rest) folded.push_back({{row}});
  if (folded.empty()) return;
  text += fmt::format("<details><summary>{}</summary>\n\n",
                      digest.rest.empty() ? "Each row of those families" : digest.rest_text());
  append_table(text, {folded, rows});
  text += "</details>\n\n";
}

/// What a terminal gets as it happens.
Strings notes_of(const Comparison& comparison) {
  std::map<std::string, Strings> gaps;
  for (const Row& row : comparison.rows) {
    for (const std::string& gap : row.gaps) {
      if (Strings& ids = gaps[gap]; ids.empty() || ids.back() != row.id) ids.push_back(row.id);
    }
  }
  Strings notes = comparison.choices;
  for (const auto& [gap, ids] : gaps)
    notes.push_back(fmt::format("{} ({})", gap, join_some(ids, 2)));
  return notes;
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
      "If a slowdown is intended, name the benchmark, or a glob, in a commit's message:\n\n{}\n\n",
      join(trailers, "\n"));
}

std::string closing_mark(const Comparison& comparison) {
  const bool has_moved = std::ranges::any_of(comparison.rows, [](const Row& row) {
    return row.accepted ||
           (is_change(row.verdict) && (!row.within_noise || row.evidence == Evidence::samples));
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

std::string markdown_messages(const GateOutcome& gate, const Strings& more) {
  Strings messages;
  for (const Error& failure : gate.failures) {
    if (failure.kind() != ErrorKind::gate) messages.emplace_back(failure.what());
  }
  for (const std::string& warning : gate.warnings) messages.push_back("Warning: " + warning);
  for (const Strings& notes : {gate.notes, more}) {
    for (const std::string& note : notes) add_once(messages, "Note: " + note);
  }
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

std::string render_markdown(const Comparison& comparison, Detail detail) {
  std::vector<const Row*> all;
  all.reserve(comparison.rows.size());
  for (const Row& row : comparison.rows) all.push_back(&row);
  std::string text =
      fmt::format("**{}**\n\n", comparison.gate.is_gate ? markdown_text(comparison.gate.summary())
                                                        : "No gate: " + verdict_counts(all));
  text += markdown_messages(comparison.gate, notes_of(comparison));
  const Digest digest = digest_of(comparison.rows, detail);
  append_table(text, {digest.entries, comparison.rows});
  append_folded(text, digest, comparison.rows);
  for (const std::string& line : summary_lines(comparison)) text += markdown_text(line) + "\n\n";
  // Indented, since no text can end such a block.
  if (const std::string& command = comparison.explain_command;
      !command.empty() && command.size() < 1000)
    text += fmt::format("To see where it went:\n\n    {}\n\n", printable(command));
  text += how_to_accept(comparison.rows);
  Strings method = method_lines(comparison);
  std::ranges::transform(method, method.begin(), markdown_text);
  return text + join(method, "<br>") + "\n" + closing_mark(comparison);
}

}  // namespace benched
