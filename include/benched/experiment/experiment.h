#pragma once

#include "benched/base/error.h"
#include "benched/base/sink.h"
#include "benched/config/experiment.h"
#include "benched/render/experiment_summary.h"

/// The steps of `benched experiment`.
namespace benched {

/// The experiments that a file or a folder stands for, sorted. Throws when there are none.
std::vector<fs::path> find_experiments(const fs::path& given);

/// Checks all that can be checked without writing anything, and prints where each source is.
void validate_experiment(const Config& config, const ExperimentPlan& plan, Sink& sink);

struct ExperimentResult {
  ExperimentSummary summary;
  std::vector<Error> failures;
};

/// Throws only until the output folder is made. After that, a failure is in the result and the
/// folder.
ExperimentResult run_experiment(const Config& config, const ExperimentPlan& plan, Sink& sink);

/// From the output folders of earlier experiments.
ExperimentSummary compare_experiments(const std::vector<fs::path>& folders, Sink& sink);

}  // namespace benched
