#pragma once

#include <set>

#include "benched/measure/suite.h"
#include "benched/model/run.h"
#include "benched/query/run_reader.h"

/// Looks into the benchmarks of a run that may have changed since an earlier one: in rounds where
/// the old code and inputs are kept, and else by measuring them again.
namespace benched {

struct RecheckRequest {
  const Config* config;
  /// Where the run's programs were built.
  fs::path tree;
  double seconds = 0;
  /// The ids of benchmarks that a gate would not pass, though they may hardly have moved.
  std::set<std::string> doubtful;
};

/// Adds a recheck to each measurement of `head` that needs one and has none against `base` yet.
/// `shown` is `head` after the same aliases as `base`, so that their ids match.
void recheck(const RecheckRequest& request, const Run& base, Run& head, const Run& shown,
             const Suite& suite, Sink& sink);

}  // namespace benched
