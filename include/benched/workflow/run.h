#pragma once

#include <optional>
#include <string>
#include <vector>

#include "benched/analysis/comparison.h"
#include "benched/measure/record.h"

/// The steps of `benched run`.
namespace benched {

enum class Building { if_stale, always, never };

struct RunSteps {
  Building building = Building::if_stale;
  /// With the previous comparable run.
  bool compares = true;
  bool saves = true;
};

struct FinishedRun {
  /// After aliases and `[measures]`.
  Run shown;
  std::optional<Comparison> change;
  /// Whether and where it was saved.
  std::string saving;
  std::vector<Error> failures;
};

/// From --count or --no-count, the config and what its gate names.
Counting counting_for(const Config& config, std::optional<bool> flag, bool is_quick);

/// Once the suite has been measured nothing is thrown, so that a disk that fails does not cost the
/// results on the screen too.
FinishedRun run_suite(const Config& config, const RunRequest& request, RunSteps steps, Sink& sink);

}  // namespace benched
