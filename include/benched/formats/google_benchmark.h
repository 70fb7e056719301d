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

/// After 1.9.5, a program that passes its own JSON or CSV reporter lists its names in that format.
/// Nothing for a plain list.
std::optional<Strings> read_structured_listing(const Strings& lines);

/// Whether a threaded benchmark's figures mean the same in both, as far as the versions tell.
bool count_threads_alike(const std::string& one, const std::string& other);

}  // namespace benched
