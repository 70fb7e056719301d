#pragma once

#include <string>

#include "benched/analysis/comparison.h"

namespace benched {

/// A test case for each row, and one in error for each other reason that the comparison fails.
std::string render_junit(const Comparison& comparison);

}  // namespace benched
