#include "benched/query/earlier_runs.h"

#include <algorithm>

#include "benched/model/comparability.h"
#include "benched/model/experiment_labels.h"
#include "lineage.h"

namespace benched {
namespace {

/// A slower branch's own runs must not pass for noise. Without git, base's branch up to base has to
/// do.
bool leads_up_to(const RunHeader& run, const RunHeader& base,
                 const std::optional<Lineage>& lineage) {
  if (have_same_sources(run, base)) return true;
  if (run.code().dirty == true && base.code().dirty != true) return false;
  const bool is_no_later = run.order_time() <= base.order_time();
  if (lineage && lineage->knows(run))
    return lineage->rank_of(run) && (run.code().dirty != true || is_no_later);
  return is_no_later && run.code().branch == base.code().branch;
}

}  // namespace

void each_comparable_run(History& history, const Run& base, const Run& head,
                         const std::vector<fs::path>& checkouts, const TakeRun& take) {
  constexpr std::size_t most_runs = 20;
  constexpr int most_headers = 200;
  const std::vector<StoreEntry>& entries = history.entries();
  if (entries.empty()) return;
  const Timestamp since =
      entries[std::min<std::size_t>(most_headers, entries.size() - 1)].key.order_time;
  const auto lineage = Lineage::of_commit(base.header.code().revision, checkouts, since);
  Entries runs;
  int headers = 0;
  for (const StoreEntry& entry : entries) {
    const RunKey& key = entry.key;
    if (key.order_time >= head.header.order_time() || key.status != RunStatus::success ||
        key.kind != RunKind::ordinary)
      continue;
    if (runs.size() == most_runs || ++headers > most_headers) break;
    try {
      const RunHeader& header = history.header(entry);
      if (history.filter().accepts(header) &&
          are_comparable(header, base.header, history.filter().compared) &&
          header.mode.quick == base.header.mode.quick &&
          header.mode.has_launcher_of(base.header.mode) &&
          experiment_run_of(header) == experiment_run_of(base.header) &&
          leads_up_to(header, base.header, lineage)) {
        runs.push_back(&entry);
      }
    } catch (const Error& error) {
      // One run fewer only widens the intervals.
      rethrow_unless_damage(error);
    }
  }
  std::ranges::reverse(runs);
  history.read_each(runs, SIZE_MAX, [&](const Run& /*run*/) {
    return [&take](const Run& run) {
      take(run);
      return true;
    };
  });
}

}  // namespace benched
