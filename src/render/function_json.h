#pragma once

#include "benched/analysis/profile_difference.h"
#include "benched/model/json.h"

namespace benched {

Json functions_json(const std::vector<FunctionChange>& functions, bool has_base = true);

}  // namespace benched
