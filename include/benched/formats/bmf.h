#pragma once

#include <string>

#include "benched/base/sink.h"
#include "benched/model/metric.h"
#include "benched/model/run.h"

/// Writes results for Bencher.
namespace benched {

/// The run's successful benchmarks in Bencher Metric Format, with each measure's aggregate.
std::string write_bmf(const Run& run, const MeasureCatalog& catalog, Sink& sink);

}  // namespace benched
