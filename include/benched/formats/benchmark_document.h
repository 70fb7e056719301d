#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "benched/model/measurement.h"

/// Google Benchmark's output is not always JSON: it has bare NaN and Infinity, raw control bytes,
/// invalid UTF-8 and repeated keys, and it may stop anywhere.
namespace benched {

/// An object's plain values in their order, repeated keys too. What is not finite is NaN.
using Record = Parameters;

struct BenchmarkDocument {
  Record context;
  std::vector<Record> caches;
  /// Only the complete ones.
  std::vector<Record> rows;
  bool has_benchmarks_key = false;
  bool truncated = false;
};

/// Throws an input error for anything worse, such as numbers written in the program's locale.
BenchmarkDocument parse_benchmark_document(std::string_view text);

}  // namespace benched
