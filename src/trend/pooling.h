#pragma once

#include "benched/stats/panel.h"
#include "commit_series.h"

namespace benched {

/// From a sample of the pools.
stats::SharedNoise shared_noise_of(const std::vector<const Pool*>& pools);

/// Looks for steps in the series together, and gives each step to those that bear it out. Their own
/// levels must have been found, and their values be positive.
void add_shared_steps(const Pool& pool, double alpha, double share,
                      const stats::SharedNoise& noise);

}  // namespace benched
