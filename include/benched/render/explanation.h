#pragma once

#include "benched/analysis/comparison.h"
#include "benched/analysis/hot_code.h"
#include "benched/os/terminal.h"

/// Where the cost of benchmarks is, or where it changed: for the terminal, as JSON and as a page.
namespace benched {

struct ExplainedBenchmark : ProfiledBenchmark {
  /// From the rounds that were not sampled.
  std::optional<Row> time;
  std::vector<LineChange> lines;
  /// Only for the page.
  std::map<std::string, HotCode> code;
  Strings notes;

  [[nodiscard]] std::vector<FunctionFigures> functions() const;
};

struct Explanation {
  /// What the user called them. Base is empty for a plain profile.
  std::string base;
  std::string head;
  std::vector<ExplainedBenchmark> benchmarks;
};

/// For under a row: "more allocations: +1.20 µs ±80.0 ns in parse (parser.cpp:12), +3 allocations".
Strings function_lines(const Row& row);
/// A line for the time and one for the instructions, where they are known.
Strings totals_of(const ExplainedBenchmark& benchmark);

std::string render_explanation(const Explanation& explanation, const os::Terminal& terminal);
std::string render_explanation_json(const Explanation& explanation);
/// One file, with a flame graph for each benchmark.
std::string render_explanation_page(const Explanation& explanation);

}  // namespace benched
