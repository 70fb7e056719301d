#pragma once

#include "benched/query/history.h"
#include "benched/trend/report.h"

namespace benched {

/// Gives each context the `latest` and `previous` that the selectors of `compare` find.
void find_usual_pairs(Report& report, History history);

}  // namespace benched
