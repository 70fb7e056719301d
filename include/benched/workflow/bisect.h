#pragma once

#include "benched/pairing/bisection.h"

/// The steps of `benched bisect`.
namespace benched {

/// The request's sides are the good and the bad revision.
Bisection bisect(const Config& config, const AbRequest& request, Sink& sink);

}  // namespace benched
