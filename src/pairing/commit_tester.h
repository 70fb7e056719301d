#pragma once

#include <optional>
#include <string>

#include "benched/analysis/comparison.h"
#include "benched/pairing/measure_sides.h"

namespace benched {

/// Compares commits in rounds, and once it has found a regression, says which of them have it.
class CommitTester {
 public:
  CommitTester(const Config& config, AbRequest request, Sink& sink);

  /// Returns the worst regression, which all later calls then look for. If nothing regressed,
  /// returns the row that came nearest. Throws when either commit cannot be measured.
  Row reproduce(const os::Commit& good, const os::Commit& bad);

  enum class Answer { good, bad, unknown };
  struct Finding {
    Answer answer = Answer::unknown;
    /// Whether the commit has nearly none or nearly all of the regression.
    bool is_clear = false;
    /// Why the answer is unknown, worded to follow "skipping COMMIT, which".
    std::string obstacle;
    std::optional<Row> row;
  };

  /// Whether head has more than half of the regression, against base.
  Finding classify(const os::Commit& base, const os::Commit& head);
  /// Returns nothing unless head is certainly worse than base, by over a quarter of the regression.
  std::optional<Row> confirm(const os::Commit& base, const os::Commit& head);

  [[nodiscard]] std::size_t comparisons() const { return comparisons_; }

 private:
  void build(const os::Commit& base, const os::Commit& head);
  /// Says briefly why the commit is skipped. For a failed build, it saves the log and names it.
  [[nodiscard]] std::string explain_failure(const os::Commit& commit, const Error& error,
                                            bool is_built) const;
  Comparison compare(const AbRequest& request, Run& head);
  /// The followed benchmark, with that share of the regression as its threshold.
  std::optional<Row> measure(double share, double budget_factor);

  const Config* config_;
  AbRequest request_;
  Sink* sink_;
  os::Launcher launcher_;
  Sides sides_;
  BuildCache cache_;
  Plugins plugins_{*config_, *sink_};
  Row regression_;
  /// Why `measure` last gave nothing.
  std::string absence_;
  std::size_t comparisons_ = 0;
};

}  // namespace benched
