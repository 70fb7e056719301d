#pragma once

#include <string>
#include <vector>

#include "benched/analysis/comparison.h"
#include "benched/model/run.h"
#include "benched/os/terminal.h"
#include "benched/query/measure_summary.h"

/// Runs as text for a terminal or a log.
namespace benched {

/// "3f2a9c1e 2026-01-05 10:00 main@1a2b3c4d"
std::string run_caption(const RunHeader& header);

/// What was measured, where and how.
std::string render_context(const RunHeader& header, const os::Terminal& terminal);

/// The measurements, their fits and their failures. `change` is against an earlier run, or null.
std::string render_results(const Run& run, const Comparison* change, const MeasureCatalog& catalog,
                           const os::Terminal& terminal);

std::string render_history(const std::vector<RunHeader>& headers, const os::Terminal& terminal);

/// What got faster or slower since the run before. Empty where no benchmark could be compared.
std::string render_moves(const Comparison& comparison, const os::Terminal& terminal);

std::string render_measures(const std::vector<MeasureSummary>& measures,
                            const os::Terminal& terminal);

}  // namespace benched
