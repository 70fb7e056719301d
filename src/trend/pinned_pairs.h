#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "benched/query/history.h"

namespace benched {

/// The stored pairs of `ab` that have one and the same base.
class PinnedPairs {
 public:
  /// `filter` is for the head sides. Without `pinned`, the commonest base is taken.
  PinnedPairs(History& history, const Filter& filter, const std::optional<std::string>& pinned,
              const Config& config, Sink& sink);

  /// Hands over each head as ratios to its base, newest first, until `take` returns false. Returns
  /// an error for each run that cannot be read.
  std::vector<Error> each_ratio(const std::function<bool(Run)>& take);

  /// What to call the base. Empty where there is no pair.
  [[nodiscard]] const std::string& title() const { return title_; }
  /// The newest pair, if it did not succeed.
  [[nodiscard]] const std::optional<RunKey>& newer_failure() const { return newer_failure_; }

  /// How many pairs with another base are newer than all of these, unless the user chose the base.
  [[nodiscard]] std::size_t newer_others() const { return newer_others_; }

 private:
  History* history_;
  /// Each base, and then its head.
  Entries entries_;
  std::string title_;
  std::optional<RunKey> newer_failure_;
  std::size_t newer_others_ = 0;
  std::vector<Error> unreadable_;
};

/// From the stored pairs whose head is the first commit of one of the report's contexts.
std::vector<Bridge> find_bridges(History& history, const Report& report);

}  // namespace benched
