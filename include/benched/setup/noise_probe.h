#pragma once

#include <ostream>
#include <vector>

#include "benched/analysis/sensitivity.h"
#include "benched/base/sink.h"
#include "benched/base/text.h"

/// benched as its own benchmark, so that a machine can be measured before anything is built on it.
namespace benched {

/// Rounds for this long on each workload. Each is a fresh process that takes turns with itself.
std::vector<NoiseSamples> sample_noise(double seconds, Sink& sink);

/// What those processes are, and their `main`.
bool is_noise_probe(const Strings& arguments);
int run_noise_probe(const Strings& arguments, std::ostream& out);

}  // namespace benched
