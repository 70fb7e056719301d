#include <algorithm>
#include <set>

#include "benched/base/units.h"
#include "benched/model/json_values.h"
#include "benched/model/result_marks.h"
#include "benched/render/comparison_text.h"
#include "benched/render/markdown.h"
#include "benched/render/report_text.h"
#include "benched/stats/summary.h"
#include "sections.h"

namespace benched {
namespace {

/// So that it fits in one GitHub comment.
constexpr std::size_t markdown_size = 50'000;
constexpr std::size_t most_markdown_rows = 30;

std::string sensitivity_of(const Findings& findings) {
  if (findings.detectable.empty())
    return findings.series == 0 ? "the history is too short to show one" : "";
  const auto size = [](double share) { return format_change(share).substr(1); };
  const std::string usual = size(stats::median(findings.detectable));
  const std::string worst = size(std::ranges::max(findings.detectable));
  return fmt::format(
      "a lasting step of {} would have shown{}", usual,
      worst == usual ? "" : fmt::format(" in half of the series, and one of {} in all", worst));
}

std::string summary_of(const ChangeHistory& history) {
  const auto& changes = history.findings.changes;
  std::set<std::uint32_t> commits;
  for (const ReportRun& run : history.report.runs) {
    if (run.order) commits.insert(*run.order);
  }
  const auto groups = group_by_cause(history.report, changes);
  const std::size_t provisional = std::ranges::count_if(
      groups, [](const auto& group) { return group.front()->status == ChangeStatus::provisional; });
  const std::size_t sure = groups.size() - provisional;
  const char* none = provisional > 0 ? "No confirmed change" : "No change";
  const std::string found = fmt::format(
      "{} in {} over {}", sure == 0 ? none : count_of(sure, "change"),
      count_of(history.report.benchmarks.size(), "benchmark"), count_of(commits.size(), "commit"));
  return join_known(
      {found,
       sure == 0
           ? sensitivity_of(history.findings)
           : count_of(count_unfixed_regressions(history.report, changes), "unfixed regression"),
       provisional > 0 ? count_of(provisional, "provisional step") + ", too new to be sure of"
                       : ""},
      "; ");
}

/// For the largest unfixed regression that has a range of commits.
std::string bisect_hint(const ChangeHistory& history) {
  for (const Change& change : history.findings.changes) {
    const ReportRun& from = history.report.runs[change.from_run];
    const ReportRun& to = history.report.runs[change.run];
    if (change.kind != ChangeKind::step || !change.is_unfixed_regression() ||
        from.revision.empty() || to.revision.empty() || to.dirty)
      continue;
    return fmt::format(
        "Where a range has several commits, `benched bisect {} {} --benchmark GLOB` finds the one.",
        from.place(), to.place());
  }
  return {};
}

Json change_json(const Report& report, const Change& change) {
  const bool blames_commit = change.kind != ChangeKind::environment;
  const ReportRun& run = report.runs[change.run];
  const ReportRun& from = report.runs[change.from_run];
  Json json{{"id", report.benchmarks[change.benchmark].identity.id},
            {"metric", change.metric},
            {"run_id", run.id},
            {"revision", text_or_null(blames_commit ? run.revision : "")},
            {"ratio", or_null(change.ratio())},
            {"kind", name_of(change.kind)},
            {"verdict", name_of(change.verdict)},
            {"from_run_id", from.id},
            {"from_revision", text_or_null(blames_commit ? from.revision : "")},
            {"leeway", change.leeway},
            {"before", change.before},
            {"after", change.after},
            {"unit", change.unit},
            {"context", report.contexts[change.context].label},
            {"status", name_of(change.status)},
            {"recovered", change.status == ChangeStatus::recovered},
            {"accepted", change.reason.has_value()},
            {"gate_failed", !change.broken.empty()}};
  if (!blames_commit) json["from_context"] = report.contexts[change.from_context].label;
  if (change.total) json["total_ratio"] = 1 + *change.total;
  if (change.reason) json["reason"] = *change.reason;
  return json;
}

}  // namespace

std::string render_changes(const ChangeHistory& history, const os::Terminal& terminal) {
  std::string text;
  for (const Section& section : sections_by_cause(history.report, history.findings))
    text += render_section(section, terminal);
  return (text + "\n").substr(1) + paragraph(summary_of(history), 0, Style::plain, terminal) +
         paragraph(bisect_hint(history), 0, Style::dim, terminal) +
         render_gate(history.gate, terminal);
}

std::string render_changes_markdown(const ChangeHistory& history) {
  const std::string gate = history.gate.summary();
  std::string text = (gate.empty() ? "" : "**" + gate + "**\n\n") + summary_of(history) + "\n";
  if (const std::string messages = markdown_messages(history.gate); !messages.empty())
    text += "\n" + trim(messages) + "\n";
  std::vector<Section> sections = sections_by_cause(history.report, history.findings);
  for (std::size_t i = 0; i < sections.size(); ++i) {
    sections[i].keep_first(most_markdown_rows);
    const std::string more = render_section_markdown(sections[i]);
    if (text.size() + more.size() > markdown_size)
      return text + fmt::format("\n{} did not fit.\n", count_of(sections.size() - i, "more group"));
    text += more;
  }
  return sections.empty() && history.gate.passed()
             ? fmt::format("{}\n{}\n", text, nothing_moved_mark)
             : text;
}

std::string render_changes_json(const ChangeHistory& history) {
  Json array = Json::array();
  for (const Change& change : history.findings.changes)
    array.push_back(change_json(history.report, change));
  return printed(array);
}

}  // namespace benched
