#include <algorithm>

#include "benched/base/hash.h"
#include "benched/base/units.h"
#include "sections.h"

namespace benched {
namespace {

std::string range_of(const Report& report, const Change& change) {
  return report.runs[change.from_run].place() + ".." + report.runs[change.run].place();
}

std::string relative(double before, double after) {
  return before == 0 ? "from 0" : format_change((after - before) / std::abs(before));
}

Cell status_of(const Change& change) {
  if (change.kind == ChangeKind::environment) return {};
  const bool is_regression = change.verdict == TrendVerdict::regressed;
  Strings parts{name_of(change.verdict)};
  if (change.status == ChangeStatus::stands && is_regression && !change.reason)
    parts.emplace_back("not fixed");
  if (change.status == ChangeStatus::partly_recovered)
    parts.push_back(relative(change.before, change.left) + " is left");
  if (change.status == ChangeStatus::recovered)
    parts.emplace_back(is_regression ? "recovered" : "undone");
  if (change.status == ChangeStatus::removed) parts.emplace_back("benchmark removed");
  if (change.status == ChangeStatus::provisional) parts.emplace_back("provisional");
  if (change.reason) parts.emplace_back("accepted");
  if (!change.broken.empty()) parts.push_back("fails " + change.broken);
  const bool is_over = is_regression ? !change.is_unfixed_regression()
                                     : change.status > ChangeStatus::partly_recovered;
  return {join(parts, ", "), is_over ? Style::dim : style_of(change.verdict)};
}

class Rows {
 public:
  Rows(const Report& report, const std::vector<Change>& changes)
      : report_(&report),
        titles_(benchmark_titles(report)),
        names_metric_(std::ranges::any_of(
            changes, [&](const Change& one) { return one.metric != changes.front().metric; })) {}

  [[nodiscard]] static Section section(std::string title, std::string caption) {
    return {std::move(title),
            std::move(caption),
            {{"Benchmark", Align::left, Squeeze::shorten},
             {"Metric"},
             {"Before", Align::right, Squeeze::drop},
             {"After", Align::right, Squeeze::drop},
             {"Change", Align::right},
             {"Status"},
             {"Notes", Align::left, Squeeze::wrap}},
            {},
            true};
  }

  /// `cause` is for a section that has several.
  void add(Section& section, const std::vector<const Change*>& group,
           const std::string& cause) const {
    const Change& change = *group.front();
    const bool is_environment = change.kind == ChangeKind::environment;
    const Cell status = status_of(change);
    const Strings notes{
        report_->benchmarks[change.benchmark].label_text(),
        cause,
        is_environment ? "" : where_seen(*report_, change.context, group.size() - 1),
        change.total ? format_change(*change.total) + " with earlier steps" : "",
        change.leeway > 0 ? "give or take " + count_of(change.leeway, "measured commit") : "",
        change.reason.value_or("")};
    section.rows.push_back({{titles_[change.benchmark]},
                            {names_metric_ ? change.metric : ""},
                            {format_quantity(change.before, change.unit)},
                            {format_quantity(change.after, change.unit)},
                            {relative(change.before, change.after), status.style},
                            status,
                            {join_known(notes, "; "), Style::dim}});
  }

 private:
  const Report* report_;
  Strings titles_;
  bool names_metric_;
};

Section section_for(const Report& report, const Change& change) {
  const ReportRun& run = report.runs[change.run];
  if (change.kind == ChangeKind::drift)
    return Rows::section("Slow drift", "No single commit explains these");
  if (change.kind == ChangeKind::environment) {
    return Rows::section("New environment: " + report.contexts[change.context].label,
                         fmt::format("In place of {} since run {} of {}; not caused by a commit",
                                     report.contexts[change.from_context].label, short_hash(run.id),
                                     format_minute(run.date)));
  }
  return Rows::section(join_known({range_of(report, change), run.commit_subject}, " "),
                       "First in run " + run.caption());
}

std::string cause_key(const Report& report, const Change& change) {
  if (change.kind == ChangeKind::drift) return {};
  return change.kind == ChangeKind::step
             ? range_of(report, change)
             : fmt::format("{} {}", change.from_context, change.context);
}

}  // namespace

std::vector<Section> sections_by_cause(const Report& report, const Findings& findings) {
  const Rows rows(report, findings.changes);
  std::vector<Section> sections;
  std::map<std::string, std::size_t> places;
  for (const auto& group : group_by_cause(report, findings.changes)) {
    const Change& change = *group.front();
    const auto [place, is_new] = places.try_emplace(cause_key(report, change), sections.size());
    if (is_new) sections.push_back(section_for(report, change));
    rows.add(sections[place->second], group,
             change.kind == ChangeKind::drift
                 ? fmt::format("{}, up to run {}", range_of(report, change),
                               short_hash(report.runs[change.run].id))
                 : "");
  }
  return sections;
}

Section unfixed_regressions(const Report& report, const Overview& overview) {
  const Rows rows(report, overview.findings);
  Section section = Rows::section("Unfixed regressions in " + metric_title(overview.metric), "");
  for (const auto& group : group_by_cause(report, overview.findings)) {
    const Change& change = *group.front();
    if (!change.is_unfixed_regression()) continue;
    rows.add(section, group,
             (change.kind == ChangeKind::drift ? "drift over " : "") + range_of(report, change));
  }
  return section;
}

Section accepted_changes(const Report& report) {
  Section section{.title = "Accepted changes",
                  .columns = {{"Commit"},
                              {"Benchmarks", Align::left, Squeeze::shorten},
                              {"Reason", Align::left, Squeeze::wrap}},
                  .lists_changes = true};
  for (const ReportAcceptance& acceptance : report.acceptances) {
    const auto run = report.run_at(acceptance.order);
    if (!run) continue;
    section.rows.push_back(
        {{report.runs[*run].place()},
         {acceptance.benchmarks.empty() ? "all" : join(acceptance.benchmarks, " ")},
         {acceptance.reason}});
  }
  return section;
}

}  // namespace benched
