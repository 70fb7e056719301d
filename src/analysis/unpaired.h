#pragma once

#include <vector>

#include "benched/analysis/estimate.h"
#include "benched/analysis/policy.h"
#include "benched/model/run.h"

namespace benched {

/// Noise from the spread of `earlier` runs (oldest first, and comparable) where there are enough,
/// else from the two sides' samples. The intervals hold for all of `head` together. `earlier` must
/// outlive the result.
Estimator unpaired_estimator(const Run& head, const std::vector<const Run*>& earlier,
                             const Policy& policy);

}  // namespace benched
