#pragma once

#include <string>

#include "benched/analysis/comparison.h"

/// A comparison as JUnit XML, for the test tab of a CI service.
namespace benched {

/// A test case for each row, and one in error for each other reason that the comparison fails.
std::string render_junit(const Comparison& comparison);

}  // namespace benched
