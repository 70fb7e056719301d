#pragma once

#include <string>

#include "benched/analysis/comparison.h"

namespace benched {

/// A verdict line, the rows that matter, and the rest folded. It fits in one GitHub comment.
std::string render_markdown(const Comparison& comparison);

}  // namespace benched
