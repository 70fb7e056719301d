#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "benched/measure/counter.h"
#include "benched/measure/executor.h"
#include "benched/measure/suite.h"
#include "benched/model/run.h"
#include "benched/plugins/plugins.h"
#include "benched/store/store.h"

/// Measures a suite into a run document, and stores it.
namespace benched {

struct RunRequest {
  SuiteRequest suite;
  bool quick = false;
  std::optional<std::int64_t> rounds;
  /// In the form that parse_min_time gives.
  std::optional<std::string> min_time;
  std::optional<Batch> batch;
  Counting counting;
  bool times_build = false;
};

/// The header of a run that starts now, on this machine.
RunHeader begin_run(const Config& config, const Selection& selection);

/// Called with the finished run, while its programs can still be started.
using FollowUp = std::function<void(Run&, const Suite&)>;

/// Measures a suite. Whatever its benchmarks do, and after an interrupt too, this gives a run.
Run measure_suite(const Config& config, const RunRequest& request, Plugins& plugins,
                  Executor& executor, Sink& sink, const FollowUp& follow_up = {});

/// Throws unless the configured store could take a run.
void require_store(const Config& config, Sink& sink);

/// Adds the runs to the configured store. If only the upload fails, they are safe on this machine,
/// and the error is returned. Throws if they could not be saved at all.
std::optional<Error> save_runs(const Config& config, const std::vector<Run*>& runs, Sink& sink,
                               Plugins* plugins = nullptr);

}  // namespace benched
