#pragma once

#include "benched/analysis/causes.h"
#include "benched/model/json.h"

namespace benched {

Json functions_json(const std::vector<FunctionFigures>& functions, bool has_base = true);

}  // namespace benched
