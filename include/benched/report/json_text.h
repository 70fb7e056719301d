#pragma once

#include <string>
#include <vector>

#include "benched/analysis/comparison.h"
#include "benched/model/run.h"

/// What `--format json` prints.
namespace benched {

std::string render_json(const Run& run);
std::string render_json(const std::vector<RunHeader>& headers);
/// Only what identifies them, for `list`.
std::string render_json(const std::vector<Measurement>& benchmarks);
std::string render_json(const Comparison& comparison);

}  // namespace benched
