#include "benched/workflow/follow_up.h"

#include "benched/analysis/comparison.h"
#include "benched/checkout/cache_upkeep.h"
#include "benched/model/comparability.h"
#include "benched/os/interrupt.h"
#include "benched/query/earlier_runs.h"
#include "benched/query/selector.h"

namespace benched {
namespace {

/// Rechecks may take this long, or so many times as long as the run did.
constexpr double least_recheck_seconds = 4.5;
constexpr double recheck_factor = 3;

/// What the last run found against an older one holds for a run of the same programs too. So a
/// second run needs no rounds, and cannot turn a failed gate green.
void inherit_rechecks(const Run& last, const std::string& older, Run& run, const Run& shown) {
  std::set<std::string> changed;
  for (const Row& row : compare_runs(last, shown, {}, {}).rows) {
    if (is_change(row.verdict)) changed.insert(row.id);
  }
  const std::vector<const Measurement*> earlier = counterparts(last, shown);
  for (std::size_t i = 0; i < earlier.size(); ++i) {
    if (earlier[i] == nullptr || changed.contains(shown.measurements[i].id)) continue;
    const Executable* then = last.header.executable_of(*earlier[i]);
    const Executable* now = run.header.executable_of(run.measurements[i]);
    if (then == nullptr || now == nullptr || then->sha256 != now->sha256 ||
        then->libraries != now->libraries || earlier[i]->inputs != run.measurements[i].inputs)
      continue;
    std::ranges::copy_if(earlier[i]->rechecks, std::back_inserter(run.measurements[i].rechecks),
                         [&](const Recheck& one) { return one.against == older; });
  }
}

/// The rows that a gate would fail or leave undecided, by the scatter of earlier runs or of their
/// own samples.
std::set<std::string> doubtful_rows(History& history, const Run& base, const Run& head,
                                    const std::vector<fs::path>& checkouts) {
  const Policy policy{.thresholds = {usual_threshold()}};
  const auto has_time = [](const Measurement& one) { return one.measures.contains(time_measure); };
  if (std::ranges::none_of(head.measurements, has_time)) return {};
  EarlierReadings earlier(head, policy);
  each_comparable_run(history, base, head, checkouts, [&](const Run& run) { earlier.add(run); });
  std::set<std::string> ids;
  for (const Row& row : compare_runs(base, head, std::move(earlier), policy).rows) {
    if (row.undecided || row.gate_failed) ids.insert(row.id);
  }
  return ids;
}

}  // namespace

void keep_programs(const Config& config, const Suite& suite, Sink& sink) {
  std::vector<BuiltFile> files;
  // The newest are the last to go, and programs matter most.
  for (const Target& target : suite.targets) {
    for (const auto& [path, hash] : target.input_files) files.push_back({path, hash});
  }
  for (const Target& target : suite.targets)
    std::ranges::copy(target.own_files, std::back_inserter(files));
  try {
    KeptBuilds(config).keep(files);
    tidy_cache(config, false);
  } catch (const std::exception& error) {
    sink.note(
        fmt::format("the executables are not kept, so the next run cannot be paired with them: {}",
                    error.what()));
  }
}

std::optional<Run> follow_up(RecheckRequest request, bool rechecks, Run& run, const Suite& suite,
                             RunReader& reader, Sink& sink) try {
  History history(*request.config, reader, {}, sink, Store::Use::write);
  const std::vector checkouts{request.config->folder_of(request.config->subject)};
  Entries before = runs_before(history, reader.apply(run), checkouts);
  if (before.empty()) return std::nullopt;
  Run last = history.load(*before.front());
  // As for a gate, the benchmarks that worked still count.
  last.header.status = RunStatus::success;
  const RunHeader& header = run.header;
  if (!rechecks || header.mode.dry_run || os::interrupt_signal() != 0) return last;
  const std::chrono::duration<double> length = header.ended_at - header.started_at;
  request.seconds = std::max(least_recheck_seconds, recheck_factor * length.count());
  const StoreEntry* branch_point = run_at_branch_point(history, reader.apply(run), checkouts[0]);
  const bool is_extra = branch_point != nullptr && !contains(before, branch_point);
  if (is_extra) before.push_back(branch_point);
  for (const StoreEntry* entry : before) {
    if (entry != before.front()) inherit_rechecks(last, entry->key.run_id, run, reader.apply(run));
    const Run shown = reader.apply(run);
    request.doubtful = doubtful_rows(history, history.load(*entry), shown, checkouts);
    // Few runs are ever compared with the branch point, so it gets time only where that matters.
    if (is_extra && entry == branch_point && request.doubtful.empty()) break;
    recheck(request, history.load(*entry), run, shown, suite, sink);
  }
  return last;
} catch (const Error& error) {
  sink.warn(fmt::format("no change can be shown: {}", error.what()));
  return std::nullopt;
}

}  // namespace benched
