#pragma once

#include "benched/model/cause.h"
#include "benched/model/json.h"

namespace benched {

Json functions_json(const std::vector<FunctionChange>& functions, bool has_base = true);

}  // namespace benched
