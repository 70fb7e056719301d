#pragma once

#include "benched/analysis/comparison.h"
#include "benched/analysis/profile_difference.h"
#include "benched/os/terminal.h"

/// Where the cost of benchmarks is, or where it changed: for the terminal, as JSON and as a page.
namespace benched {

struct ExplainedBenchmark {
  std::string id;
  bool has_base = false;
  /// Of instructions.
  ProfileDifference counted;
  /// Only where the instructions are the same, and the time is not.
  std::optional<Row> time;
  /// Of seconds, for those.
  std::optional<ProfileDifference> sampled;
  Strings notes;
};

struct Explanation {
  /// What the user called them. Base is empty for a plain profile.
  std::string base;
  std::string head;
  std::vector<ExplainedBenchmark> benchmarks;
};

/// "+1.20k instructions in parse (parser.cpp:12), mostly in memcpy", for under a row.
std::string function_text(const FunctionChange& function);

std::string render_explanation(const Explanation& explanation, const os::Terminal& terminal);
std::string render_explanation_json(const Explanation& explanation);
/// One file, with a flame graph for each benchmark.
std::string render_explanation_page(const Explanation& explanation);

}  // namespace benched
