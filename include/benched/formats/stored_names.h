#pragma once

#include "benched/model/run.h"

/// Gives the benchmarks of runs that release 0.1.0 stored the ids and parameters that they get
/// today.
namespace benched {

void update_names(Run& run);

/// For the end of the id of a hyperfine result: those that only --setup or --prepare uses.
std::string parameters_outside_command(const Measurement& result);

}  // namespace benched
