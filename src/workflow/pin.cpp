#include "benched/workflow/pin.h"

#include "benched/query/run_finder.h"
#include "benched/workflow/run.h"

namespace benched {
namespace {

bool has_runs(const Config& config, Sink& sink) {
  RunReader reader(config);
  return std::ranges::any_of(History(config, reader, {}, sink, Store::Use::write).entries(),
                             [](const StoreEntry& entry) {
                               return is_current(entry) && entry.key.origin == Origin::measured &&
                                      entry.key.status == RunStatus::success;
                             });
}

}  // namespace

RunHeader pin_run(const Config& config, const std::optional<std::string>& selector, Sink& sink) {
  if (!selector && !has_runs(config, sink)) {
    sink.note("there is no run yet, so this makes a quick one");
    const FinishedRun first = run_suite(config, {.quick = true}, {}, sink);
    if (!first.failures.empty()) throw Error(first.failures.front());
  }
  const Run whole = find_run(config, selector.value_or("latest"), {}, sink);
  const RunHeader& run = whole.header;
  if (!run.variant().empty() || run.pair || run.origin != Origin::measured) {
    throw input_error(
        "{} is not a `benched run` of the project's own build, so it cannot be pinned; `benched ab "
        "REVISION` builds any commit",
        run.title());
  }
  KeptBuilds(config).pin(whole);
  return run;
}

}  // namespace benched
