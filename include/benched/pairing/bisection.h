#pragma once

#include "benched/pairing/measure_sides.h"

/// Finds the commit that brought a regression, by paired comparisons. Nothing is stored.
namespace benched {

struct Bisection {
  os::Commit good;
  os::Commit bad;
  /// Bad against good: the benchmark that was followed, or else the nearest to a regression.
  Row overall;
  /// One culprit, several candidates (oldest first), or none where it did not reproduce.
  std::vector<os::Commit> commits;
  /// Across those commits.
  std::optional<Row> effect;
  /// Why there are several.
  std::string obstacle;
  std::vector<os::Commit> skipped;
  /// For each of those, by its hash: "does not build: ...".
  std::map<std::string, std::string> skip_reasons;
  std::size_t comparisons = 0;
  /// The commit that `effect` is measured from.
  std::string before;
  std::string explain_command;
};

/// Confirms the regression between a commit and a descendant of it, and narrows it down. The
/// request's threshold is the least that counts.
Bisection search_commits(const Config& config, const AbRequest& request, const os::Commit& good,
                         const os::Commit& bad, Sink& sink);

}  // namespace benched
