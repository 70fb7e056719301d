#pragma once

#include "benched/base/time.h"
#include "benched/config/config.h"
#include "benched/measure/true_counts.h"

/// Decides what is counted, and turns the counts into measures.
namespace benched {

struct Counting {
  /// From --count or --no-count.
  std::optional<bool> flag;
  /// Whether the config asks for it here.
  bool is_default = false;
  /// The counts that a metric or a threshold names.
  Strings named;
  /// Whether to simulate caches and branches even where nothing asks for their misses.
  bool takes_misses = true;
  Deadline deadline;

  [[nodiscard]] bool is_wanted() const { return flag.value_or(is_default || !named.empty()); }
  /// Whether the user asked for counts, by flag or by name, and the config did not merely enable
  /// them.
  [[nodiscard]] bool is_needed() const { return flag.value_or(!named.empty()); }
  /// Throws for --count without Valgrind, before any time is spent.
  void require_possible() const;
};

/// Each listed name as a `Versions` of one, for a run that has no other side.
std::vector<Versions> as_single_versions(std::vector<Target>& targets);

/// Adds counts to each benchmark that is ok, or else the reason for their absence.
void add_counts(const std::vector<Versions>& benchmarks, const Counting& counting, Sink& sink);

}  // namespace benched
