#pragma once

#include "benched/analysis/comparison.h"
#include "command.h"

namespace benched::cli {

/// The `benched explain` for those of `rows` that have functions, ready to paste. It repeats the
/// options of `usage` that decide what is built and run. Empty where there is nothing to explain.
std::string explain_command_for(const Strings& sides, const std::vector<Row>& rows,
                                const Usage& usage, const Config& config);

}  // namespace benched::cli
