#pragma once

#include "benched/render/revision_text.h"
#include "benched/pairing/measure_sides.h"

namespace benched {

/// The request's sides are the good and the bad revision, and its threshold is the least that
/// counts. Confirms the regression, and narrows it down by paired comparisons. Nothing is stored.
Bisection bisect(const Config& config, const AbRequest& request, Sink& sink);

}  // namespace benched
