#pragma once

#include <string>

#include "benched/trend/report.h"

/// A small picture for a README.
namespace benched {

/// The latest value, where the user chose just one benchmark. Otherwise the number of unfixed
/// regressions.
std::string render_badge(const Report& report);

}  // namespace benched
