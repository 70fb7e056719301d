#include "benched/analysis/comparison.h"

#include <algorithm>

#include "benched/analysis/counts.h"
#include "benched/analysis/gate_checks.h"
#include "benched/analysis/missing.h"
#include "benched/analysis/rechecked.h"
#include "benched/analysis/rounds.h"
#include "benched/analysis/unpaired.h"
#include "benched/formats/google_benchmark.h"
#include "benched/model/build_measures.h"
#include "benched/model/comparability.h"
#include "benched/model/shard.h"
#include "conclusion.h"
#include "judge.h"

namespace benched {
namespace {

/// How the platforms on which the two were counted differ. Nothing if either is unknown, and the
/// caller then compares the machines instead.
std::optional<Differences> platform_differences(const Executable* before, const Executable* after) {
  if (before == nullptr || after == nullptr || before->count_platform.empty() ||
      after->count_platform.empty())
    return std::nullopt;
  if (before->count_platform == after->count_platform) return Differences();
  return Differences{{"environment.count_platform", before->count_platform, after->count_platform}};
}

class RunComparer {
 public:
  RunComparer(const Run& base, const Run& head, const Policy& policy, Estimator estimator)
      : base_(&base),
        head_(&head),
        policy_(&policy),
        estimator_(std::move(estimator)),
        comparison_{.base = base.header, .head = head.header, .gate = {policy.is_gate()}},
        subject_differences_(subject_differences(base.header, head.header)),
        machine_differences_(machine_differences(base.header, base.header.machine, head.header,
                                                 head.header.machine)),
        is_joined_(!base.header.shards.empty() || !head.header.shards.empty()),
        differences_(subject_differences_) {
    if (!is_joined_ && !policy.ignores_machines())
      std::ranges::copy(machine_differences_, std::back_inserter(differences_));
  }

  Comparison compare() {
    GateOutcome& gate = comparison_.gate;
    if (are_paired(base_->header, head_->header)) {
      require_no_new_failure(gate, *base_, *head_);
      require_same_attempts(gate, base_->header, head_->header);
    } else {
      require_success(gate, *base_);
      if (base_->header.run_id != head_->header.run_id) require_success(gate, *head_);
    }
    check_gate(gate, {base_, head_}, *policy_);

    const Matching matching(*base_, *head_);
    const std::vector<const Measurement*>& matches = matching.in_base;
    for (std::size_t i = 0; i < matches.size(); ++i) {
      const Measurement& after = head_->measurements[i];
      append(matches[i] != nullptr ? judge_pair(*matches[i], after)
                                   : judge(nullptr, &after, *policy_, {}));
    }
    for (const Measurement* before : matching.removed) append(judge(before, nullptr, *policy_, {}));

    report_differences();
    missing_counts_.report(gate, *policy_);
    check_missing(gate, missing_from_head(*base_, *head_, matching, *policy_), *policy_);
    warn_of_unequal_methods();
    if (gate.is_gate) suggest_aliases(gate, *head_, matching);
    conclude(comparison_, *policy_);
    return std::move(comparison_);
  }

 private:
  void append(const std::vector<Row>& rows) {
    comparison_.rows.insert(comparison_.rows.end(), rows.begin(), rows.end());
  }

  std::vector<Row> judge_pair(const Measurement& before, const Measurement& after) {
    std::vector<Row> rows = judge(&before, &after, *policy_, estimator_);
    for (const Row& row : rows) {
      if (row.verdict == Verdict::incompatible) {
        add_once(differences_, Difference{"unit of " + row.metric, row.note, row.unit});
      }
    }
    const Executable* old_build = base_->header.executable_of(before);
    const Executable* new_build = head_->header.executable_of(after);
    const Differences toolchain =
        toolchain_differences(base_->header, old_build, head_->header, new_build);
    const Differences machine =
        is_joined_ ? machine_differences(base_->header, base_->header.machine_of(before),
                                         head_->header, head_->header.machine_of(after))
                   : machine_differences_;
    for (Row& row : rows) {
      Differences own = toolchain;
      if (!row.is_of_build || row.unit != "B")
        std::ranges::copy(
            row.is_counted ? platform_differences(old_build, new_build).value_or(machine) : machine,
            std::back_inserter(own));
      for (const Difference& difference : own) add_once(differences_, difference);
      if (!policy_->allow_mismatch && !(own.empty() && subject_differences_.empty()))
        mark_incompatible(row, "");
    }
    check_threaded(before, after, rows);
    const auto explicable = std::ranges::find_if(rows, &Row::is_explicable);
    if (explicable != rows.end() && are_paired(base_->header, head_->header))
      add_cause(*explicable, after);
    missing_counts_.check(before, after, *policy_);
    return rows;
  }

  static void add_cause(Row& row, const Measurement& head) {
    const TimeCause by_time = head.time_cause.value_or(TimeCause());
    row.kind_of_change = by_time.kind;
    row.functions = side_by_side(by_time.functions, head.cause.value_or(Cause()).functions);
    if (head.cause && !row.is_counted && !row.instruction_ratio)
      row.instruction_ratio = head.cause->instruction_ratio;
  }

  /// Some releases of Google Benchmark report the same work of N threads as N times slower or
  /// faster than others do. Such rows get no verdict, even with --allow-mismatch.
  void check_threaded(const Measurement& before, const Measurement& after, std::vector<Row>& rows) {
    const Executable* old_build = base_->header.executable_of(before);
    const Executable* new_build = head_->header.executable_of(after);
    if (after.threads <= 1 || old_build == nullptr || new_build == nullptr ||
        count_threads_alike(old_build->library_version, new_build->library_version)) {
      return;
    }
    const auto version = [](const Executable* build) {
      return build->library_version.empty() ? "before 1.8.4" : build->library_version;
    };
    add_once(differences_, Difference{"environment.library_version (for threaded benchmarks)",
                                      version(old_build), version(new_build)});
    leaves_out_threaded_ = true;
    for (Row& row : rows) mark_incompatible(row, "the library counts threads differently");
  }

  void report_differences() {
    if (differences_.empty()) return;
    comparison_.gate.refuse_unless(
        policy_->allow_mismatch, ErrorKind::incompatible,
        "base and head differ in " + describe(differences_),
        leaves_out_threaded_
            ? "--allow-mismatch leaves the threaded benchmarks out, and compares the others"
            : "--allow-mismatch compares them anyway");
  }

  void warn_of_unequal_methods() {
    GateOutcome& gate = comparison_.gate;
    const RunHeader& before = base_->header;
    const RunHeader& after = head_->header;
    if (before.mode.quick != after.mode.quick && !policy_->ignores_machines()) {
      gate.warn(
          fmt::format("{} is a quick run and {} a full one; a quick run has a single short "
                      "sample, so expect more noise",
                      before.mode.quick ? "base" : "head", before.mode.quick ? "head" : "base"));
    }
    if (!before.mode.has_launcher_of(after.mode)) {
      gate.warn(
          fmt::format("base and head differ in their launcher: '{}' against '{}'{}",
                      before.mode.launcher, after.mode.launcher,
                      before.mode.launcher == after.mode.launcher ? " with other arguments" : ""));
    }
    if (after.batch && after.is_single_shard() && !after.pair && gate.is_gate) {
      gate.warn(fmt::format("head is only {}; shards that share a --batch are judged as one",
                            shard_title(after.batch->shard, after.batch->shard_count)));
    }
    if (before.origin != after.origin &&
        (before.origin == Origin::imported || after.origin == Origin::imported)) {
      gate.warn("a result file says little of its machine and toolchain, so they may differ");
    }
    for (const RunHeader* side : {&before, &after}) {
      for (const std::string& note : side->provenance.notes) gate.notes.push_back(note);
    }
    const auto passed_over = std::ranges::count_if(
        head_->measurements, [&](const Measurement& one) { return before.left_out(one); });
    if (passed_over > 0 && gate.is_gate) {
      gate.warn(fmt::format("base is a filtered run that left out {} of head",
                            count_of(passed_over, "benchmark")));
    }
  }

  const Run* base_;
  const Run* head_;
  const Policy* policy_;
  Estimator estimator_;
  Comparison comparison_;
  Differences subject_differences_;
  Differences machine_differences_;
  /// Whether either run is joined from shards, so that each benchmark has its own machine.
  bool is_joined_;
  Differences differences_;
  bool leaves_out_threaded_ = false;
  MissingCounts missing_counts_;
};

void add_builds(Run& run, Policy& policy) {
  add_build_measurements(run, policy.named_measures());
  for (const Measurement& one : run.measurements) policy.note_if_of_build(one);
}

std::string settling_command(const RunHeader& base, const RunHeader& head) {
  const Identity& before = base.code();
  const Identity& after = head.code();
  const std::string variant = head.variant().empty() ? "" : " --variant " + head.variant();
  // Rounds of the same code would show no change of data.
  if (have_same_sources(base, head)) return "benched run --rounds 10" + variant;
  if (!before.revision.empty() && before.dirty != true) {
    const bool is_committed = !after.revision.empty() && after.dirty != true;
    return fmt::format("benched ab {}{}{}", short_hash(before.revision),
                       is_committed ? " " + short_hash(after.revision) : "", variant);
  }
  const auto is_kept = [](const Executable& one) { return !one.sizes.empty(); };
  return variant.empty() && std::ranges::any_of(base.environment.executables, is_kept)
             ? fmt::format("benched pin {} && benched ab", base.short_id())
             : "benched ab OLD_PROGRAM NEW_PROGRAM";
}

}  // namespace

Comparison compare_runs(Run base, Run head, EarlierReadings earlier, Policy policy) {
  add_builds(base, policy);
  add_builds(head, policy);
  if (are_paired(base.header, head.header)) {
    policy.significant = true;
    return RunComparer(base, head, policy, paired_estimator(head, policy)).compare();
  }
  Comparison comparison =
      RunComparer(base, head, policy, unpaired_estimator(base, head, std::move(earlier), policy))
          .compare();
  comparison.settling_command = settling_command(base.header, head.header);
  return comparison;
}

std::optional<Row> judge_rechecked(const Measurement& base, const Measurement& head,
                                   const Metric& metric, const std::string& base_id) {
  const Policy policy{.metrics = {metric}};
  const std::vector<Row> rows = judge(&base, &head, policy, [&](const ComparedMetric& compared) {
    return estimate_from_recheck(compared, base_id, policy);
  });
  return !rows.empty() && rows.front().is_rechecked ? std::optional(rows.front()) : std::nullopt;
}

std::string advice_on(const Comparison& comparison) {
  const std::vector<Row>& rows = comparison.rows;
  const bool has_more = std::ranges::any_of(
      rows, [](const Row& row) { return row.is_rechecked || is_change(row.verdict); });
  const auto count = std::ranges::count_if(rows, [&](const Row& row) {
    return row.has_one_sample && (!has_more || is_change(row.verdict));
  });
  if (count == 0 || comparison.settling_command.empty()) return {};
  return fmt::format(
      "There is only one sample a side for {}, so noise may decide. `{}` would settle it",
      count_of(count, "row"), comparison.settling_command);
}

Comparison compare_pair(const Config& config, const Run& base, const Run& head,
                        const GateFlags& flags) {
  const GateSettings stored = head.header.pair.value_or(Pair{}).gate;
  return compare_runs(base, head, {}, make_policy(config, flags, &stored));
}

Comparison compare_without_base(Run head, Policy policy) {
  add_builds(head, policy);
  Comparison comparison{.head = head.header, .gate = {policy.is_gate(), false}};
  require_success(comparison.gate, head);
  check_gate(comparison.gate, {&head}, policy);
  for (const Measurement& measurement : head.measurements) {
    std::ranges::move(judge(nullptr, &measurement, policy, {}),
                      std::back_inserter(comparison.rows));
  }
  conclude(comparison, policy);
  return comparison;
}

}  // namespace benched
