#pragma once

#include "pair_samples.h"

namespace benched {

/// How far head's statistic lies from base's, on `scale`. For `ops` it is that of the mean.
stats::Shift shift_of(Statistic statistic, const Pairs& pairs, const Scale& scale, double alpha);

}  // namespace benched
