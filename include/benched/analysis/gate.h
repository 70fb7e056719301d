#pragma once

#include <set>
#include <string>
#include <vector>

#include "benched/base/error.h"
#include "benched/base/text.h"
#include "benched/os/secrets.h"

/// What a gate decided, and why. The exit code and every output format only show this value.
namespace benched {

/// A benchmark with a threshold that was not applied to it.
struct Unjudged {
  std::string id;
  std::string reason;
};

/// The most that anything judged can have got worse.
struct Bound {
  /// As a share of the base value.
  double share = 0;
  bool is_of_times = true;
  /// Whether the noise of each value is known, and allowed for.
  bool has_intervals = true;
  /// Whether it leaves out commits that came with another machine or toolchain.
  bool has_gaps = false;

  void widen(const Bound& other);
  /// "nothing is more than 4.1% slower"
  [[nodiscard]] std::string text(const char* subject) const;
};

struct GateOutcome {
  /// Without a threshold nothing is judged, but a comparison can still be refused.
  bool is_gate = false;
  bool has_baseline = true;
  /// Why it did not pass. One of kind `gate` names the benchmarks that failed.
  std::vector<Error> failures;
  /// Ids of benchmarks.
  std::set<std::string> judged;
  std::set<std::string> failed;
  std::set<std::string> accepted;
  std::set<std::string> undecided;
  /// Those that regressed, but by less than their threshold.
  std::set<std::string> tolerated;
  /// As in "median:5%".
  std::string thresholds;
  Bound bound;
  std::vector<Unjudged> unjudged;
  Strings warnings;
  Strings notes;

  [[nodiscard]] bool passed() const { return failures.empty(); }
  /// "Gate failed: 8 benchmarks judged against median:5%, 1 failed". Empty without a gate.
  [[nodiscard]] std::string summary() const;
  /// The failures that no row of a table shows.
  [[nodiscard]] std::vector<Error> problems() const;
  /// "not compared: a (skipped in head)"
  [[nodiscard]] static std::string describe(const std::vector<Unjudged>& benchmarks);

  void warn(const std::string& message);
  /// Adds a failure with `message` and `remedy`. If `is_allowed`, it only warns with `message`.
  void refuse_unless(bool is_allowed, ErrorKind kind, const std::string& message,
                     const std::string& remedy = "");
  /// Puts first the warnings from finding or measuring the runs, and masks secrets in all warnings.
  void add_earlier_warnings(Strings earlier, const os::Secrets& secrets);
};

}  // namespace benched
