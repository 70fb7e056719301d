#pragma once

#include <vector>

#include "benched/base/sink.h"
#include "benched/formats/benchmark_document.h"
#include "benched/model/run.h"

namespace benched {

/// Gathers each benchmark's rows (samples, aggregates and its family's fit) into a measurement.
std::vector<Measurement> read_rows(BenchmarkDocument document, const Executable& executable,
                                   Sink& sink);

/// Gives rows that have no `run_name` the fields that would say which are aggregates.
void mark_suffix_aggregates(std::vector<Record>& rows);

Run run_of_benchmark_document(BenchmarkDocument document, Sink& sink);

}  // namespace benched
