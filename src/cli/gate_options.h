#pragma once

#include "benched/analysis/comparison.h"
#include "options.h"

/// What the commands with a gate share.
namespace benched::cli {

struct GateOptions {
  GateFlags unparsed;
  Text confidence;
  Text if_no_baseline;
  Text if_undecided;

  /// With the command's `own` options at the end.
  OptionGroup group(const std::vector<Option>& own);
  Option allow_missing_option();
  [[nodiscard]] GateFlags flags() const;
};

enum class ComparisonFormat { terminal, json, markdown, junit };
constexpr auto names_of(ComparisonFormat /*unused*/) {
  return std::array{"terminal", "json", "markdown", "junit"};
}

struct ReportOptions {
  CommonOptions common;
  Strings outputs;
  /// Whether it offers JUnit and --all.
  bool is_of_comparison = true;
  bool shows_all = false;

  OptionGroup group();
  /// Throws for a format or an --output that cannot work, so that this is known before the time is
  /// spent. The output must not be one of `sides`.
  void check(const std::vector<Text>& sides = {});
  /// Of that file, or of standard output.
  [[nodiscard]] ComparisonFormat format(const std::string& output = "") const;
  /// Prints and writes the comparison. Returns all that makes it fail.
  std::vector<Error> deliver(const Comparison& comparison, Console& console) const;

  using Render = std::function<std::string(ComparisonFormat, const os::Terminal&)>;
  /// The same for any result. Returns the gate's failures, and that of a file that cannot be
  /// written.
  std::vector<Error> deliver(const Render& render, const GateOutcome& gate, Console& console) const;
};

}  // namespace benched::cli
