#include "benched/setup/demo.h"

#include <set>

#include "benched/render/report_output.h"
#include "benched/store/store.h"
#include "benched/trend/build_report.h"
#include "demo_history.h"

namespace benched {

void write_demo(const fs::path& folder, Sink& sink) {
  const Location place{.path = os::real_path(folder) / "results"};
  // The project's own aliases and measures have no say here.
  const Config config{.root = os::real_path(folder), .results = place};
  const ReportOutput output({"html"}, folder, folder, {config, {}});
  Store store(place.path, sink);
  std::map<std::string, Run> missing;
  for (Run& run : demo_history()) missing[run.header.run_id] = std::move(run);
  const std::size_t count = missing.size();
  for (const RunKey& key : store.list()) {
    if (missing.erase(key.run_id) > 0) continue;
    throw input_error("{} holds runs that are not the demo's; choose another --output",
                      place.title());
  }
  for (const auto& [id, run] : missing) store.add(run);
  sink.note(fmt::format("{} has {}", place.title(), count_of(count, "synthetic run")));
  const BuiltReport built = build_report(config, {}, sink);
  if (!built.problems.empty()) throw Error(built.problems.front());
  output.write(built.report, {}, sink);
}

}  // namespace benched
