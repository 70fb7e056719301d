#pragma once

#include "benched/trend/changes.h"
#include "sections.h"

namespace benched {

/// One for each range of commits and each new environment, and one for all drift. Largest first.
std::vector<Section> sections_by_cause(const Report& report, const Findings& findings);

/// Of the overview's benchmarks, in its metric.
Section unfixed_regressions(const Report& report, const Overview& overview);

Section accepted_changes(const Report& report);

}  // namespace benched
