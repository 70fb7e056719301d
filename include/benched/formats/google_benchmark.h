#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "benched/base/sink.h"
#include "benched/model/run.h"

/// Reads the JSON that Google Benchmark writes, in any of its versions.
namespace benched {

/// One output file of Google Benchmark, in benched's terms.
struct BenchmarkOutput {
  /// In the order of registration.
  std::vector<Measurement> measurements;
  /// Its name, and what the context says of the library.
  Executable executable;
  Machine machine;
  Provenance provenance;
  std::optional<Timestamp> date;
  bool cpu_scaling = false;
  bool dry_run = false;
  bool truncated = false;
};

/// `group` names the executable. Where it is empty, the context does.
BenchmarkOutput read_benchmark_output(std::string_view text, const std::string& group, Sink& sink);

/// Counts up each time the library changed what a threaded benchmark reports.
int threaded_reporting_era(const std::string& library_version);

}  // namespace benched
