#pragma once

#include <string>

#include "benched/base/sink.h"
#include "benched/model/measurement.h"

/// The flags and ids that choose benchmarks, and how they match.
namespace benched {

/// Which benchmarks to run or read. Each kind of condition narrows the others; within a kind any
/// entry will do.
struct Selection {
  Strings ids;
  /// Matched against the id, the name and the family.
  Strings globs;
  Strings substrings;
  Strings excluded_globs;
  Strings groups;
  /// KEY=VALUE. Different keys must all match.
  Strings parameters;

  bool operator==(const Selection&) const = default;
  [[nodiscard]] bool takes_everything() const;
  [[nodiscard]] bool includes(const Measurement& measurement) const;
  /// Whether any benchmark of that executable could be included.
  [[nodiscard]] bool may_include_group(const std::string& group) const;
};

bool glob_matches_benchmark(const std::string& glob, const Measurement& measurement);
bool any_glob_matches(const Strings& globs, const Measurement& measurement);
bool glob_matches_any(const std::string& glob, const std::vector<Measurement>& measurements);

/// Beside globs that do match, a mistyped one would go unnoticed.
void warn_of_idle_globs(const Selection& selection, const std::vector<Measurement>& selected,
                        Sink& sink);

/// Whether Google Benchmark's --benchmark_filter accepts a name. Throws when it does not compile.
bool library_filter_accepts(const std::string& filter, const std::string& name);

}  // namespace benched
