#pragma once

#include "benched/model/run.h"

/// How a stored run says which experiment it belongs to.
namespace benched {

inline constexpr const char* experiment_group = "experiment";
/// Among the suite's labels.
inline constexpr const char* experiment_label = "experiment";
inline constexpr const char* run_label = "run";

/// "EXPERIMENT/RUN" for a run of an experiment, and empty for any other.
inline std::string experiment_run_of(const RunHeader& header) {
  const Labels& labels = header.suite.labels;
  const bool is_one = header.selection.groups == Strings{experiment_group} &&
                      labels.contains(experiment_label) && labels.contains(run_label);
  return is_one ? labels.at(experiment_label) + "/" + labels.at(run_label) : "";
}

}  // namespace benched
