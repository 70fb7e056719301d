#pragma once

#include "benched/pairing/measure_sides.h"

/// Finds the commit that brought a regression, by paired comparisons. Nothing is stored.
namespace benched {

struct Bisection {
  os::Commit good;
  os::Commit bad;
  /// The bad commit against the good one, for the benchmark that was followed. If none regressed,
  /// for the one that came nearest.
  Row overall;
  /// One culprit, several candidates (oldest first), or none if the regression did not reproduce.
  std::vector<os::Commit> commits;
  /// The change that `commits` bring together.
  std::optional<Row> effect;
  /// Why `commits` could not be narrowed down to one.
  std::string obstacle;
  std::vector<os::Commit> skipped;
  /// Why each commit was skipped, by its hash: "does not build: ...".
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
