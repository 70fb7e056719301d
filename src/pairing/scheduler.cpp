// Spends the budget of time on the benchmarks whose answer is still open.
//
// Every benchmark is first measured as built, in sets of four rounds. After each set it is judged
// by the gate's own rule, which gives it a `Need`. The next set goes to those whose need is urgent
// enough for the budget that is left.
//
// A benchmark that seems to have changed may owe that to its neighbours in the process, or to the
// layout of its code. So where possible it is measured anew, in processes of its own and over
// placements, and then only the new rounds count.
//
// Looking at results to decide when to stop would normally add false alarms. Here it does not,
// because the intervals of stats/shift.cpp hold after every set, and `risks_of_row` allows for a
// second measurement.
#include "benched/pairing/scheduler.h"

#include <algorithm>
#include <set>

#include "benched/analysis/rounds.h"
#include "benched/analysis/verdict.h"
#include "benched/base/log.h"
#include "benched/base/units.h"

namespace benched {
namespace {

/// Why a benchmark needs more rounds, in order of urgency.
enum class Need {
  none,
  /// It passes, but its interval could be tighter. It gets only its own share of the budget.
  open,
  /// It may yet turn out slower than its threshold allows, or faster by more than the threshold.
  suspect,
  /// The gate can neither pass nor fail it yet.
  undecided,
  /// It lacks the fewest rounds that can decide.
  owed
};

struct Entry {
  MatchedBenchmark* match;
  Need need = Need::owed;
  /// Whether it seemed changed and is being measured anew, and whether that is over placements.
  bool is_confirming = false;
  bool is_placed = false;
  /// Whether it passed the gate as built. Placements then only decide what its change is called.
  bool passes_as_built = false;
  /// Whether it seems to be over its threshold.
  bool is_over = false;
  /// How many rounds it will have at the end of the current set. 0 if it sits this set out.
  std::size_t goal = 0;

  [[nodiscard]] std::size_t rounds() const { return is_placed ? match->placements : match->rounds; }
};

/// The metrics that decide whether a benchmark needs more rounds. Under a gate, those are only the
/// gated ones.
std::vector<ComparedMetric> watched_metrics(const Measurement& base, const Measurement& head,
                                            const Policy& policy) {
  std::vector<ComparedMetric> watched;
  for (const Metric& metric : policy.metrics_for(head)) {
    const auto reading = read_metric(base, metric);
    if (!reading || !std::isfinite(reading->value) || !head.measures.contains(metric.measure) ||
        head.counted(metric.measure))
      continue;
    const bool gated = policy.gates(head, metric);
    if (gated && !reading->better) throw unknown_direction(metric);
    if (gated || !policy.is_gate())
      watched.push_back(policy.compared(base, head, metric, *reading));
  }
  return watched;
}

/// A row that may have moved, but is still unclear after this many rounds, is treated as changed.
/// The usual cause is a small effect of layout, which a few placements show sooner than more
/// rounds.
constexpr std::size_t most_unclear_rounds = 16 * stats::set_size;

bool may_have_moved(const Estimate& estimate, const ComparedMetric& compared) {
  return std::abs(estimate.change) > std::max(estimate.margin() / 2, compared.verdict_allowance());
}

Need need_of(const Estimate& estimate, const ComparedMetric& compared, const Policy& policy) {
  const bool can_fail = policy.is_gate() && !any_glob_matches(policy.accepted, *compared.head);
  if (can_fail && is_undecided(estimate, compared, most_open_in_rounds(compared)))
    return Need::undecided;
  const Estimate worse = compared.toward_worse(estimate);
  const double threshold = compared.allowance();
  const double size = std::abs(worse.change);
  const double margin = estimate.margin();
  const bool straddles = worse.low <= threshold && worse.high > threshold;
  if (can_fail && policy.fail_inconclusive &&
      decide(estimate, compared).verdict == Verdict::inconclusive)
    return Need::undecided;
  const bool is_certain = is_change(verdict_of(estimate, compared));
  // Stop once the interval is this narrow. If it still holds the threshold, deciding could take for
  // ever, and either answer is fair.
  if (std::max(worse.high - worse.change, worse.change - worse.low) <=
      std::min(threshold / 4, compared.verdict_allowance()))
    return Need::none;
  if ((straddles && worse.change > threshold / 2) || (size > threshold && !is_certain))
    return Need::suspect;
  const bool is_open = is_certain ? margin > std::max(size / 2, compared.verdict_allowance())
                                  : may_have_moved(estimate, compared) ||
                                        std::max(worse.high, -worse.low) > threshold;
  return is_open ? Need::open : Need::none;
}

class Scheduler {
 public:
  Scheduler(RoundSource& source, const Matches& matches, const RoundRequest& request, Sink& sink)
      : source_(&source), request_(&request), sink_(&sink) {
    for (MatchedBenchmark* match : matches) entries_.push_back({match});
  }

  RoundsTaken run() {
    sink_->progress({.current = "the first round of " + count_of(entries_.size(), "benchmark")});
    bool is_in_time = source_->run_round(matches_of([](const Entry&) { return true; }), {});
    for (const Entry& entry : entries_)
      benchmarks_ += request_->shards * entry.match->ok_pairs(request_->reader).size();
    for (Entry& entry : entries_) judge(entry);
    while (is_in_time && choose()) {
      is_in_time = run_set();
      for (Entry& entry : entries_) {
        if (entry.goal > 0) judge(entry);
      }
      share_placements();
    }
    for (Entry& entry : entries_) {
      const bool is_only_unsure =
          entry.need == Need::undecided && entry.passes_as_built && !entry.is_over;
      if (entry.is_placed && (entry.need == Need::owed || is_only_unsure))
        give_up_placing(entry, "the time ran out");
      const MatchedBenchmark& match = *entry.match;
      log_debug("{} had {} as built and {} in {}", match.newest().title(),
                count_of(match.rounds, "round"), count_of(match.placements, "placement"),
                format_quantity(match.seconds, "s"));
    }
    const stats::Risks risks =
        risks_of_row(Policy{.confidence = request_->policy.confidence}, {}, benchmarks_);
    return {benchmarks_, stats::fewest_differences(risks.alarm),
            std::ranges::count(entries_, Need::owed, &Entry::need) == 0};
  }

 private:
  [[nodiscard]] Matches matches_of(const auto& is_wanted) const {
    Matches some;
    for (const Entry& entry : entries_) {
      if (is_wanted(entry)) some.push_back(entry.match);
    }
    return some;
  }

  /// Whether the entry lacks the fewest rounds for that `risk`. Passing takes fewer rounds than
  /// failing, since it is allowed a larger risk.
  [[nodiscard]] bool is_owed(const Entry& entry, const Estimate& estimate,
                             const ComparedMetric& compared, double risk) const {
    const Statistic statistic = request_->policy.is_gate() && estimate.evidence != Evidence::exact
                                    ? compared.metric.statistic
                                    : Statistic::median;
    if (!entry.is_placed)
      return entry.rounds() < fewest_rounds(statistic, risk, stats::Places::alike);
    return entry.rounds() < std::max(request_->placements.value_or(0),
                                     fewest_rounds(statistic, risk, stats::Places::distinct));
  }

  void judge(Entry& entry) {
    const Policy& policy = request_->policy;
    entry.need = Need::none;
    entry.is_over = false;
    bool has_changed = false;
    bool wants_placements = false;
    for (const auto& [base, head] : entry.match->ok_pairs(request_->reader)) {
      const stats::Risks risks = risks_of_row(policy, head, benchmarks_);
      for (const ComparedMetric& compared : watched_metrics(base, head, policy)) {
        const Estimate estimate = estimate_of_pair(compared, risks);
        const Need need = need_of(estimate, compared, policy);
        // A small but clear change gets the rounds to fail too, since a tighter gate may judge it
        // later.
        const bool is_quiet = need == Need::none && std::abs(estimate.change) <= estimate.margin();
        const double risk = is_quiet ? risks.bound : risks.alarm;
        entry.need =
            std::max(entry.need, is_owed(entry, estimate, compared, risk) ? Need::owed : need);
        const bool is_changed = seems_changed(estimate, compared) ||
                                (need != Need::none && entry.rounds() >= most_unclear_rounds &&
                                 may_have_moved(estimate, compared));
        has_changed |= is_changed;
        entry.is_over |= decide(Estimate::point(estimate.change), compared).broken != nullptr;
        wants_placements |= compared.is_timed() && (is_changed || request_->placements > 0U);
      }
    }
    const double own_share = request_->budget_seconds / static_cast<double>(entries_.size());
    if (entry.need == Need::open && entry.match->seconds > own_share) entry.need = Need::none;
    const MatchedBenchmark& match = *entry.match;
    if (match.is_ok() && (match.rounds == 0 || match.may_need_longer_turns)) {
      entry.need = Need::owed;
    } else if (!entry.is_confirming && match.rounds >= stats::set_size &&
               (has_changed || wants_placements)) {
      confirm(entry, wants_placements && request_->placements != 0U);
    }
  }

  /// If a program that starts slowly is being relinked, its other open benchmarks join those
  /// rounds. Measuring them as built would need a second start in every round.
  void share_placements() {
    std::set<const Target*> placed;
    for (const Entry& entry : entries_) {
      const Target* target = entry.match->newest().target;
      if (entry.is_placed && entry.need != Need::none && target->starts_slowly())
        placed.insert(target);
    }
    for (Entry& entry : entries_) {
      const MatchedBenchmark& match = *entry.match;
      if (entry.need != Need::none && !entry.is_confirming && match.rounds > 0 &&
          !match.may_need_longer_turns && placed.contains(match.newest().target))
        confirm(entry, true);
    }
  }

  /// Measures a benchmark anew, since its neighbours in the process or the layout of its code may
  /// have caused its change.
  void confirm(Entry& entry, bool wants_placements) {
    entry.is_confirming = true;
    entry.passes_as_built = entry.need < Need::undecided && !entry.is_over && !request_->placements;
    const bool had_shared_a_process = source_->give_own_process(*entry.match);
    const auto obstacle =
        wants_placements ? source_->obstacle_to_placing(*entry.match) : std::nullopt;
    entry.is_placed = obstacle == "";
    if (entry.is_placed && !request_->placements)
      sink_->note("relinking both sides, to see whether code layout explains a change");
    if (obstacle && !entry.is_placed) report_unplaced(*entry.match, *obstacle);
    if (!entry.is_placed && had_shared_a_process) entry.match->forget_rounds();
    if (entry.is_placed || had_shared_a_process) entry.need = Need::owed;
  }

  void report_unplaced(const MatchedBenchmark& match, const std::string& obstacle) {
    sink_->note("placement is not ruled out: " + obstacle);
    for (std::optional<Measurement>& measurement : match.sides[1].named->benchmarks) {
      if (measurement) measurement->unplaced = obstacle;
    }
  }

  void give_up_placing(Entry& entry, const std::string& obstacle) {
    entry.is_placed = false;
    entry.goal = 0;
    entry.match->forget_placements();
    report_unplaced(*entry.match, obstacle);
    judge(entry);
  }

  [[nodiscard]] bool is_in_budget() const {
    return source_->seconds() + round_seconds_ <= request_->budget_seconds;
  }

  /// Sets the goals of the next set. Returns whether any benchmark has one.
  bool choose() {
    Need least = Need::open;
    // The second half of the budget is for benchmarks that could still change the gate's answer.
    if (source_->seconds() > request_->budget_seconds / 2) {
      const bool is_any_undecided = std::ranges::count(entries_, Need::undecided, &Entry::need) > 0;
      least = is_any_undecided ? Need::undecided : Need::suspect;
    }
    if (!is_in_budget()) least = Need::owed;
    double least_seconds = stats::infinity;
    for (const Entry& entry : entries_) {
      if (entry.need >= least) least_seconds = std::min(least_seconds, entry.match->seconds);
    }
    for (Entry& entry : entries_) {
      // A slow benchmark must not use up the rounds of the fast ones.
      const bool is_due = entry.need == Need::owed ||
                          (entry.need >= least && entry.match->seconds <= 2 * least_seconds);
      entry.goal = is_due ? (entry.rounds() / stats::set_size + 1) * stats::set_size : 0;
    }
    return std::isfinite(least_seconds);
  }

  /// Returns false when it was interrupted or out of time.
  bool run_set() {
    for (std::size_t round = 0; round < stats::set_size; ++round) {
      show_progress();
      const double start = source_->seconds();
      const auto is_due = [&, is_affordable = is_in_budget()](const Entry& entry, bool is_placed) {
        // A set that was cut short goes on at its next offset.
        return entry.is_placed == is_placed && entry.rounds() < entry.goal &&
               entry.rounds() % stats::set_size == round && entry.match->is_ok() &&
               (is_affordable || entry.need == Need::owed);
      };
      const Matches as_built = matches_of([&](const Entry& one) { return is_due(one, false); });
      const Matches placed = matches_of([&](const Entry& one) { return is_due(one, true); });
      if (!as_built.empty() && !source_->run_round(as_built, {})) return false;
      try {
        if (!placed.empty() && !source_->run_round(placed, round)) return false;
      } catch (const Error& error) {
        for (Entry& entry : entries_) {
          if (contains(placed, entry.match)) give_up_placing(entry, error.what());
        }
      }
      if (!as_built.empty() || !placed.empty()) round_seconds_ = source_->seconds() - start;
    }
    return true;
  }

  /// To estimate the time left, an open benchmark is assumed to need as long again as it has had,
  /// and at least one set.
  void show_progress() const {
    std::size_t settled = 0;
    double owed = 0;
    double further = 0;
    for (const Entry& entry : entries_) {
      const MatchedBenchmark& match = *entry.match;
      const double each = match.seconds / static_cast<double>(std::max<std::size_t>(
                                              match.rounds + match.placements, 1));
      settled += entry.need == Need::none ? 1 : 0;
      if (entry.need == Need::owed) owed += each * stats::set_size;
      if (entry.need != Need::none) further += std::max(match.seconds, each * stats::set_size);
    }
    const double budget_left = std::max(request_->budget_seconds - source_->seconds(), 0.0);
    sink_->progress(
        {settled, entries_.size(), "measuring in rounds", owed + std::min(further, budget_left)});
  }

  RoundSource* source_;
  const RoundRequest* request_;
  Sink* sink_;
  std::vector<Entry> entries_;
  std::size_t benchmarks_ = 0;
  /// What the latest round took.
  double round_seconds_ = 0;
};

}  // namespace

RoundsTaken measure_in_rounds(RoundSource& source, const Matches& matches,
                              const RoundRequest& request, Sink& sink) {
  return matches.empty() ? RoundsTaken{} : Scheduler(source, matches, request, sink).run();
}

}  // namespace benched
