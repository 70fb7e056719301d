#include "commit_tester.h"

#include <algorithm>

#include "benched/analysis/row_text.h"
#include "benched/os/interrupt.h"
#include "benched/query/run_reader.h"

namespace benched {
namespace {

/// A comparison ends as soon as it is sure, so this is spent only on a close call.
constexpr double usual_budget_seconds = 20;
/// For a second try at a commit that the first left open.
constexpr double longer_budget = 3;

/// Shares of the regression. A commit is bad if its estimate is over a half and its interval is
/// above a quarter. It is good if its estimate is at most a half and its interval is below three
/// quarters.
constexpr double little = 0.25;
constexpr double half = 0.5;
constexpr double most_of_it = 0.75;

double change_in(const Row& row) { return row.head.value_or(0) - row.base.value_or(0); }

fs::path skipped_logs(const Config& config) { return config.project_cache() / "skipped"; }

void stop_if_interrupted() {
  if (os::interrupt_signal() != 0) throw system_error("the bisection was interrupted");
}

}  // namespace

CommitTester::CommitTester(const Config& config, AbRequest request, Sink& sink)
    : config_(&config),
      request_(std::move(request)),
      sink_(&sink),
      cache_(config, launcher_, sink) {
  request_.budget_seconds = request_.budget_seconds.value_or(usual_budget_seconds);
  request_.gate.thresholds_only = true;
  fs::remove_all(skipped_logs(config));
}

void CommitTester::build(const os::Commit& base, const os::Commit& head) {
  for (const auto& [side, commit, slot] :
       {std::tuple(&sides_.base, &base, "base"), std::tuple(&sides_.head, &head, "head")}) {
    if (!side->paths.empty() && side->title == commit->hash) continue;
    *side = {.title = commit->hash, .commit = *commit};
    build_side(*side, *config_, cache_, slot);
  }
}

Comparison CommitTester::compare(const AbRequest& request, Run& head) {
  const PairedRuns runs = measure_sides(*config_, request, sides_, launcher_, plugins_, *sink_);
  if (const auto& failure = plugins_.failure()) throw Error(*failure);
  stop_if_interrupted();
  ++comparisons_;
  head = runs.head;
  return judge_pairs(*config_, runs, {.thresholds_only = true});
}

Row CommitTester::reproduce(const os::Commit& good, const os::Commit& bad) {
  build(good, bad);
  Run head;
  Comparison comparison = compare(request_, head);
  const GateOutcome& gate = comparison.gate;
  std::vector<Unjudged> left_out = gate.unjudged;
  std::erase_if(left_out,
                [](const Unjudged& one) { return one.reason == name_of(Verdict::added); });
  if (!left_out.empty()) sink_->warn(GateOutcome::describe(left_out));
  std::erase_if(comparison.rows, [](const Row& row) { return !row.base || !row.head; });
  const auto worst = std::ranges::max_element(comparison.rows, {}, [](const Row& row) {
    return std::pair(row.verdict == Verdict::regressed,
                     row.worsening.value_or(row.gate_failed ? stats::infinity : 0));
  });
  if (worst == comparison.rows.end() || worst->verdict != Verdict::regressed) {
    if (const std::vector<Error> problems = gate.problems(); !problems.empty())
      throw std::ranges::min(problems, {}, &Error::kind);
    if (worst == comparison.rows.end())
      throw input_error("the two commits have no benchmark in common");
    return *worst;
  }
  regression_ = *worst;
  if (const auto others =
          std::ranges::count(comparison.rows, Verdict::regressed, &Row::verdict) - 1;
      others > 0)
    sink_->note(fmt::format("following {}, which regressed most; {} more did", worst->id, others));
  // Measure only that benchmark from now on, if it can be selected by id. It cannot be if aliases
  // may rename it, or if it is a command's, whose results are not listed beforehand.
  const auto followed = std::ranges::find(head.measurements, worst->id, &Measurement::id);
  if (Aliases(*config_).is_empty() && followed != head.measurements.end() &&
      followed->executable.empty())
    request_.suite.selection.ids = {worst->id};
  return regression_;
}

std::optional<Row> CommitTester::measure(double share, double budget_factor) {
  AbRequest request = request_;
  // A lucky placement would hide the regression from a step.
  request.placements = request.placements.value_or(1);
  // Only the row from `confirm` is shown in the end, so only that one needs a profile.
  request.profiled = share == little ? Profiled::changes : Profiled::none;
  request.budget_seconds = budget_factor * request.budget_seconds.value_or(0);
  request.gate.metrics = {regression_.metric};
  request.gate.fail_if = {
      regression_.worsening
          ? fmt::format("{}:{}%", regression_.metric, 100 * share * *regression_.worsening)
          : fmt::format("{}:{}", regression_.metric, share * std::abs(change_in(regression_)))};
  Run head;
  const Comparison comparison = compare(request, head);
  const auto row = std::ranges::find(comparison.rows, regression_.id, &Row::id);
  if (row != comparison.rows.end() && row->base && row->head) return *row;
  absence_ =
      head.header.status == RunStatus::success ? "it is absent or skipped" : failure_summary(head);
  return std::nullopt;
}

CommitTester::Finding CommitTester::classify(const os::Commit& base, const os::Commit& head) {
  std::string obstacle;
  bool is_built = false;
  try {
    build(base, head);
    is_built = true;
    for (const double budget_factor : {1.0, longer_budget}) {
      const std::optional<Row> row = measure(half, budget_factor);
      if (!row)
        return {.obstacle = fmt::format("has no result for {}: {}", regression_.id, absence_)};
      obstacle = "stays undecided at " + effect_text(*row);
      const auto share_of = [&](double ratio) {
        return (ratio - 1) / (regression_.ratio.value_or(0) - 1);
      };
      if (!row->interval || !regression_.ratio) {
        if (row->verdict == Verdict::inconclusive) continue;
        return {row->verdict == Verdict::regressed ? Answer::bad : Answer::good, true, "", row};
      }
      const double share = share_of(row->ratio.value_or(1));
      const auto [low, high] =
          std::minmax({share_of(row->interval->low), share_of(row->interval->high)});
      if (share > half && low > little) return {Answer::bad, share > most_of_it, "", row};
      if (share <= half && high < most_of_it) return {Answer::good, share < little, "", row};
    }
  } catch (const Error& error) {
    stop_if_interrupted();
    if (plugins_.failure()) throw;
    // The fork of a merged branch may never have been built before.
    obstacle = sides_.base.paths.empty()
                   ? fmt::format("cannot be judged, since {} does not build", short_hash(base.hash))
                   : explain_failure(head, error, is_built);
  }
  return {.obstacle = obstacle};
}

std::string CommitTester::explain_failure(const os::Commit& commit, const Error& error,
                                          bool is_built) const {
  const Strings lines = split_lines(error.what());
  if (is_built || error.kind() != ErrorKind::system) return "cannot be measured: " + lines.front();
  // The next commit's build would replace its log.
  const fs::path log = skipped_logs(*config_) / (short_hash(commit.hash) + ".log");
  const std::string output = has_substring(error.what(), "build.log")
                                 ? os::read_or_empty(config_->project_cache() / "head/build.log")
                                 : "";
  os::create_folders(log.parent_path());
  os::write_file(log, output.empty() ? error.what() : output);
  const Strings said = split_lines(output);
  const auto first_error = std::ranges::find_if(said, [](const std::string& line) {
    return has_substring(line, "error:") || has_substring(line, "CMake Error");
  });
  return fmt::format("does not build: {}; the log is {}",
                     first_error != said.end() ? trim(*first_error) : lines.front(), log.string());
}

std::optional<Row> CommitTester::confirm(const os::Commit& base, const os::Commit& head) {
  build(base, head);
  for (const double budget_factor : {1.0, longer_budget}) {
    std::optional<Row> row = measure(little, budget_factor);
    if (row && row->verdict == Verdict::regressed) return row;
    if (!row || row->verdict != Verdict::inconclusive) break;
  }
  return std::nullopt;
}

}  // namespace benched
