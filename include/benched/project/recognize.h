#pragma once

#include "benched/os/files.h"

/// Tells a benchmark executable from any other file.
namespace benched {

enum class ProgramKind {
  benchmark,
  /// Holds both Google Benchmark and a test framework's cases.
  tests_with_benchmarks,
  other,
};

/// Goes by the file's contents alone: nothing is executed.
ProgramKind recognize(const fs::path& file);

}  // namespace benched
