#pragma once

#include <vector>

#include "benched/base/sink.h"
#include "benched/formats/lenient_json.h"
#include "benched/model/context.h"

namespace benched {

/// Gathers each benchmark's rows (samples, aggregates and its family's fit) into a measurement.
std::vector<Measurement> read_rows(BenchmarkDocument document, const Executable& executable,
                                   Sink& sink);

}  // namespace benched
