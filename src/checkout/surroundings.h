#pragma once

#include "benched/config/config.h"
#include "source_copy.h"

/// What a build took from the machine: headers, libraries, and under `-march=native` the CPU.
namespace benched {

/// A record of them as they are now, for a build that has just finished in `copy`.
std::string record_surroundings(const SourceCopy& copy, const Config& config);

bool are_surroundings_unchanged(const std::string& record);

}  // namespace benched
