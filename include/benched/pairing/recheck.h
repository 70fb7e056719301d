#pragma once

#include "benched/measure/suite.h"
#include "benched/model/run.h"
#include "benched/query/run_reader.h"

/// Looks into the benchmarks of a run that seem to have moved since an earlier one: in rounds where
/// the executables differ, and by measuring them again where they do not.
namespace benched {

struct RecheckRequest {
  const Config* config;
  /// Where the run's programs were built.
  fs::path tree;
  double seconds = 0;
};

/// Adds a recheck to those of head's measurements that have moved and have none against `base`.
/// `shown` is head as `base` was read.
void recheck(const RecheckRequest& request, const Run& base, Run& head, const Run& shown,
             const Suite& suite, Sink& sink);

}  // namespace benched
