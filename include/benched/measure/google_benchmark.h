#pragma once

#include "benched/base/sink.h"
#include "benched/measure/target.h"
#include "benched/model/selection.h"

namespace benched {

/// Asks the executable for its benchmarks, and keeps the selected ones in `target.names`. Returns
/// the ids of them all. Throws a benchmark error when it fails, and an input error when it rejects
/// a flag or is no benchmark at all.
Strings list_benchmarks(os::Launcher& launcher, Target& target, const Selection& selection,
                        Sink& sink);

}  // namespace benched
