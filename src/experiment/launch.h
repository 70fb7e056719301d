#pragma once

#include "benched/config/experiment.h"
#include "benched/measure/executor.h"
#include "benched/model/run.h"

/// The one place where an experiment's processes start, and so the one that another way of starting
/// them, such as in a container, has to replace.
namespace benched {

struct Launched {
  /// Of this attempt alone: its readings, or why it failed. What its results name comes after it.
  std::vector<Measurement> results;
  /// Their names are yet without the round.
  std::vector<Timeline> timelines;
  os::Outcome outcome;
};

/// Gets what to show beside the step, about ten times a second.
using ShowDetail = std::function<void(const std::string&)>;

/// What is executed for these words of a run.
os::Process process_of(const Config& config, const RunPlan& run, const Workload& workload,
                       const Strings& words);

class LocalLauncher {
 public:
  LocalLauncher(const Config& config, Sink& sink)
      : config_(&config), sink_(&sink), executor_(sink) {}

  /// Throws when the build fails. Its log and outputs go to `folder`.
  void build(const RunPlan& run, const fs::path& folder, const ShowDetail& show);

  /// Runs the command once, then its output check. Logs and outputs go to `folder`.
  Launched launch(const RunPlan& run, const Workload& workload, const Measurement& benchmark,
                  const fs::path& folder, const ShowDetail& show);

 private:
  const Config* config_;
  Sink* sink_;
  Executor executor_;
};

}  // namespace benched
