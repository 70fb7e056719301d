#pragma once

#include <string>

#include "benched/config/config.h"
#include "benched/model/measurement.h"

/// Applies the config's aliases, so that a renamed benchmark keeps its history.
namespace benched {

/// Gives benchmarks and parameters their present names.
class Aliases {
 public:
  /// Throws for a cycle.
  explicit Aliases(const Config& config);

  [[nodiscard]] bool is_empty() const {
    return names_.benchmarks.empty() && names_.parameters.empty();
  }
  /// Throws when two of its parameters would get one name.
  void apply(Measurement& measurement) const;

 private:
  void rename_benchmark(Measurement& measurement) const;
  void rename_parameters(Measurement& measurement) const;

  AliasConfig names_;
  std::string place_;
};

}  // namespace benched
