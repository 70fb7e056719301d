#pragma once

#include <string>
#include <vector>

#include "benched/config/config.h"
#include "benched/os/git.h"

namespace benched {

/// The repositories that a build needs.
struct Checkouts {
  /// The one whose revisions are built.
  os::Repository varied;
  /// Those that are taken as they are now.
  std::vector<os::Repository> fixed;

  /// Throws when git has no such revision, here or as origin's.
  [[nodiscard]] os::Commit commit(const std::string& revision) const;
};

fs::path subject_folder(const Config& config);

/// With the subject's repository varied, so that today's suite measures its past.
Checkouts subject_checkouts(const Config& config);

}  // namespace benched
