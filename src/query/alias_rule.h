#pragma once

#include <optional>
#include <string>

#include "benched/model/measurement.h"

namespace benched {

struct AliasMatch {
  /// With the benchmark's own text in place of each `*`.
  std::string key;
  std::string target;
  /// What follows the key in the name.
  std::string rest;
};

/// One line of [aliases.benchmarks]. Each `*` stands for text without a slash, and that of the
/// target for what the key's matched.
struct AliasRule {
  std::string key;
  std::string target;

  /// Nothing for a benchmark that it does not rename.
  [[nodiscard]] std::optional<AliasMatch> match(const Measurement& measurement) const;
};

/// Gives the benchmark the name that the match leads to.
void move_to(const AliasMatch& match, Measurement& measurement);

}  // namespace benched
