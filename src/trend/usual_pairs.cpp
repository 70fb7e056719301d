#include "usual_pairs.h"

#include "benched/base/hash.h"
#include "benched/model/comparability.h"
#include "benched/query/selector.h"

namespace benched {
namespace {

void find_previous(Context& context, const Run& head, const std::set<std::string>& reported,
                   History& history) {
  SilentSink silent;
  const StoreEntry* base =
      Selector(history, {}, Purpose::reading, silent).pick_base("previous", head).entry;
  if (base == nullptr ||
      !are_comparable(history.header(*base), head.header, history.filter().compared))
    return;
  if (reported.contains(base->key.run_id)) {
    context.previous = base->key.run_id;
  } else if (base->key.status != RunStatus::success) {
    context.remarks.push_back(fmt::format(
        "\"benched compare\" takes {} as the base, which failed in part and is not in this report.",
        short_hash(base->key.run_id)));
  }
}

}  // namespace

void find_usual_pairs(Report& report, History history) {
  const std::vector<std::vector<std::size_t>> contexts = report.contexts_of_runs();
  std::vector<std::set<std::string>> runs(report.contexts.size());
  for (std::size_t run = 0; run < contexts.size(); ++run) {
    for (const std::size_t context : contexts[run]) runs[context].insert(report.runs[run].id);
  }
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const auto latest = std::ranges::find_if(history.entries(), [&](const StoreEntry& entry) {
      return is_current(entry) && runs[i].contains(entry.key.run_id);
    });
    if (latest == history.entries().end()) continue;
    Context& context = report.contexts[i];
    context.latest = latest->key.run_id;
    try {
      const Run& head = history.load(*latest);
      find_previous(context, head, runs[i], history);
      const auto failure =
          std::find_if(history.entries().begin(), latest, [&](const StoreEntry& entry) {
            return is_current(entry) && entry.key.status != RunStatus::success &&
                   history.accepts(entry) && are_comparable(history.header(entry), head.header);
          });
      if (failure != latest)
        context.remarks.push_back(fmt::format("The newer run {} is {}, and is not in this report.",
                                              short_hash(failure->key.run_id),
                                              name_of(failure->key.status)));
    } catch (const Error& error) {
      // The report names each damaged run itself.
      rethrow_unless_damage(error);
    }
  }
}

}  // namespace benched
