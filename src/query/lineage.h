#pragma once

#include <unordered_map>

#include "benched/os/git.h"
#include "benched/query/history.h"

namespace benched {

/// Some commits and all that they descend from, to tell which runs lie on their line of history.
class Lineage {
 public:
  /// A branch may be here and at origin. Nothing when no checkout knows it. Commits from well
  /// before `since` are not looked at.
  static std::optional<Lineage> of_branch(const std::string& branch,
                                          const std::vector<fs::path>& checkouts, Timestamp since);
  static std::optional<Lineage> of_commit(const std::string& revision,
                                          const std::vector<fs::path>& checkouts, Timestamp since);

  /// Higher for a descendant. Nothing for a run of any other commit.
  [[nodiscard]] std::optional<std::size_t> rank_of(const RunHeader& run) const;
  /// Whether this clone has the run's commit at all.
  [[nodiscard]] bool knows(const RunHeader& run) const { return commit_of(run).has_value(); }
  [[nodiscard]] bool is_shallow() const { return repository_.is_shallow(); }

 private:
  Lineage(os::Repository repository, const Strings& tips, Timestamp since);
  [[nodiscard]] std::optional<os::Commit> commit_of(const RunHeader& run) const;

  os::Repository repository_;
  std::unordered_map<std::string, std::size_t> ranks_;
};

/// Those that can be read.
std::vector<os::Repository> repositories_in(const std::vector<fs::path>& checkouts);

}  // namespace benched
