#pragma once

#include <string>

#include "benched/analysis/comparison.h"

/// A comparison as JUnit XML, for the test tab of a CI service.
namespace benched {

/// A test case for each row, one in error for each other reason that the comparison fails, and a
/// skipped one for each warning.
std::string render_junit(const Comparison& comparison);

}  // namespace benched
