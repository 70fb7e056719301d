#pragma once

#include <string>
#include <vector>

#include "benched/analysis/comparison.h"
#include "benched/model/run.h"
#include "benched/query/measure_summary.h"

/// What `--format json` prints.
namespace benched {

std::string render_json(const Run& run);
std::string render_json(const std::vector<RunHeader>& headers);
/// Only what identifies them, for `list`.
std::string render_json(const std::vector<Measurement>& benchmarks);
std::string render_json(const Comparison& comparison);
std::string render_json(const std::vector<MeasureSummary>& measures);
std::string render_import_json(const std::vector<RunHeader>& imported, std::size_t skipped,
                               const std::vector<Error>& failures, bool dry_run);

}  // namespace benched
