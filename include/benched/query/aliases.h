#pragma once

#include <memory>
#include <string>

#include "benched/base/sink.h"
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
  /// Of those that have renamed nothing so far. Where only two runs were read, one that `base`
  /// shows to be older than both is no mistake.
  void warn_of_unused(Sink& sink, const std::vector<Measurement>& base = {}) const;

 private:
  struct Rules;

  void follow_rules(Measurement& measurement) const;
  void add_former_names(Measurement& measurement) const;
  void rename_benchmark(Measurement& measurement) const;
  void rename_parameters(Measurement& measurement) const;

  AliasConfig names_;
  std::string place_;
  std::shared_ptr<Rules> rules_;
};

}  // namespace benched
