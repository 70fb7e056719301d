#pragma once

#include <vector>

#include "benched/model/run.h"

namespace benched {

/// 30 days of an imaginary JSON library, labelled synthetic=true.
std::vector<Run> demo_history();

}  // namespace benched
