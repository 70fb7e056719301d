#pragma once

#include "benched/analysis/earlier_readings.h"
#include "benched/analysis/estimate.h"
#include "benched/analysis/policy.h"
#include "benched/model/run.h"

namespace benched {

/// From a recheck against `base` where head has one. Else the noise is from the spread of `earlier`
/// runs where there are enough, else from the two sides' samples.
/// The intervals hold for all of `head` together.
Estimator unpaired_estimator(const Run& base, const Run& head, EarlierReadings earlier,
                             const Policy& policy);

}  // namespace benched
