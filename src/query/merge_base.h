#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "benched/model/run.h"
#include "benched/os/files.h"

namespace benched {

/// The merge base with a branch, and all that it descends from.
class MergeBase {
 public:
  /// Of the commit that `head` measured, or else of HEAD, in the first of the checkouts that has
  /// the branch. Throws when there is none.
  MergeBase(const std::string& branch, const std::vector<fs::path>& checkouts, const Run* head);

  [[nodiscard]] const std::string& hash() const { return hash_; }
  /// How many commits before it a run's own is. Nothing for any other, or with uncommitted changes.
  [[nodiscard]] std::optional<std::size_t> distance_to(const RunHeader& header) const;

 private:
  std::string hash_;
  std::map<std::string, std::size_t> distances_;
};

}  // namespace benched
