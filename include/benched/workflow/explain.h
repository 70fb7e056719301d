#pragma once

#include "benched/pairing/measure_sides.h"
#include "benched/render/explanation.h"
#include "benched/store/output_guard.h"

/// The steps of `benched explain`.
namespace benched {

struct FinishedExplanation {
  Explanation explanation;
  /// For benchmarks that could not be profiled.
  std::vector<Error> failures;
};

/// Whether the instructions of each function are looked up, which only the page shows.
enum class Disassembling { no, yes };

/// A lone executable or folder gets a plain profile, and so does the project's own build where
/// there is no side at all.
FinishedExplanation explain(const Config& config, const AbRequest& request,
                            Disassembling disassembling, Sink& sink);

/// Writes a file in Callgrind's format for each benchmark and side.
void save_profiles(const Explanation& explanation, const fs::path& folder, const OutputGuard& guard,
                   Sink& sink);

}  // namespace benched
