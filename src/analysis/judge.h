#pragma once

#include <vector>

#include "benched/analysis/comparison.h"

namespace benched {

/// The rows for one benchmark. Either side may be null, for one that was added or removed.
std::vector<Row> judge(const Measurement* base, const Measurement* head, const Policy& policy,
                       const Estimator& estimator);

/// Withdraws the verdict of a row whose numbers cannot be compared.
void mark_incompatible(Row& row, const std::string& note);

}  // namespace benched
