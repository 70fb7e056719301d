#include "benched/trend/uncounted.h"

#include <ranges>

#include "benched/analysis/comparison.h"
#include "benched/trend/newest_runs.h"

namespace benched {
namespace {

struct MeasuredCommit {
  std::string revision;
  /// By id, from its newest run that was to count them.
  std::map<std::string, const Measurement*> benchmarks;
};

MeasuredCommit measured_commit(History& history, const Report& report, std::uint32_t order) {
  MeasuredCommit commit;
  for (const ReportRun& outline : report.runs) {
    const Run* run = outline.order == order ? history.find(outline.id) : nullptr;
    if (run == nullptr) continue;
    commit.revision = outline.revision;
    for (const Measurement& one : run->measurements) {
      if (one.ok() && history.filter().benchmarks.includes(one) &&
          (!one.uncounted.empty() || one.counted(instructions_measure)))
        commit.benchmarks[one.id] = &one;
    }
  }
  return commit;
}

/// A benchmark whose step to the newest commit cannot be told by counts.
struct Gap {
  const Measurement* head;
  /// The side that lacks counts.
  const Measurement* lacking;
};

std::vector<Gap> gaps_between(const MeasuredCommit& before, const MeasuredCommit& after) {
  std::vector<Gap> gaps;
  for (const auto& [id, head] : after.benchmarks) {
    if (!before.benchmarks.contains(id)) continue;
    const Measurement* lacking = head->uncounted.empty() ? before.benchmarks.at(id) : head;
    if (!lacking->uncounted.empty()) gaps.push_back({head, lacking});
  }
  return gaps;
}

/// The newest whose head is that commit, and whose base is an earlier one of the history.
struct JudgedPair {
  const ReportRun* base;
  Comparison comparison;
};

std::optional<JudgedPair> stored_pair(const Config& config, History& history, const Report& report,
                                      const std::string& revision) {
  std::vector<Error> unreadable;
  for (const RunHeader& header : history.headers_of(RunKind::paired, unreadable)) {
    if (!header.pair || header.pair->side != PairSide::head || header.code().dirty == true ||
        header.code().revision != revision)
      continue;
    const Run* base = history.find(header.pair->partner);
    const Run* head = history.find(header.run_id);
    if (base == nullptr || head == nullptr || base->header.code().revision == revision) continue;
    const auto measured = std::ranges::find_if(report.runs, [&](const ReportRun& one) {
      return one.order && one.revision == base->header.code().revision;
    });
    if (measured == report.runs.end()) continue;
    const GateFlags flags{.accept = accepted_since(report, measured->order.value_or(0))};
    return JudgedPair{&*measured, compare_pair(config, *base, *head, flags)};
  }
  return std::nullopt;
}

}  // namespace

std::optional<UncountedPair> plan_uncounted(const Config& config, History& history,
                                            const Report& report) {
  const std::uint32_t newest = newest_order(report);
  if (newest == 0) return std::nullopt;
  const MeasuredCommit before = measured_commit(history, report, newest - 1);
  const MeasuredCommit after = measured_commit(history, report, newest);
  UncountedPair pair{before.revision, after.revision};
  for (const auto& [head, lacking] : gaps_between(before, after)) {
    if (!lacking->counted(instructions_measure)) pair.ids.push_back(head->id);
  }
  if (pair.ids.empty() || pair.base.empty() || pair.head.empty()) return std::nullopt;
  std::optional<std::uint32_t> base_order = newest - 1;
  if (const auto last = stored_pair(config, history, report, before.revision);
      last && !last->comparison.gate.passed()) {
    pair.base = last->base->revision;
    base_order = last->base->order;
  }
  pair.accepted = accepted_since(report, base_order.value_or(0));
  return pair;
}

GateOutcome judge_uncounted(const Config& config, History& history, const Report& report,
                            const Policy& policy) {
  GateOutcome gate;
  const std::uint32_t newest = newest_order(report);
  if (newest == 0 || policy.named_counts().empty()) return gate;
  const MeasuredCommit after = measured_commit(history, report, newest);
  std::vector<Gap> gaps = gaps_between(measured_commit(history, report, newest - 1), after);
  std::erase_if(gaps, [&](const Gap& gap) {
    return std::ranges::none_of(policy.thresholds_for(*gap.head), [&](const Threshold& one) {
      return contains(count_measures, one.metric.measure) &&
             !gap.lacking->measures.contains(one.metric.measure);
    });
  });
  const auto pair =
      gaps.empty() ? std::nullopt : stored_pair(config, history, report, after.revision);
  std::map<std::string, Strings> unjudged;
  for (const auto& [head, lacking] : gaps) {
    if (pair && pair->comparison.gate.judged.contains(head->id)) {
      gate.judged.insert(head->id);
    } else {
      unjudged[lacking->uncounted].push_back(head->id);
    }
  }
  if (pair && !gate.judged.empty()) {
    gate.failures = pair->comparison.gate.failures;
    gate.failed = pair->comparison.gate.failed;
  }
  for (const auto& [reason, ids] : unjudged) {
    gate.refuse_unless(
        policy.allow_missing, ErrorKind::incompatible,
        fmt::format("the gate needs counts of {}, which were not taken: {}", join_some(ids, 3),
                    reason),
        "`benched ab --uncounted` judges them by time, and --allow-missing leaves them out");
  }
  return gate;
}

}  // namespace benched
