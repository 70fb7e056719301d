#pragma once

#include "benched/config/config.h"
#include "benched/model/metric.h"
#include "benched/model/run.h"
#include "benched/model/spellings.h"
#include "benched/query/aliases.h"

/// Applies aliases and `[measures]` to each run as it is read.
namespace benched {

MeasureCatalog catalog_of(const Config& config);

/// Shows a run as today's config sees it: under its aliases, with its word on each measure, and
/// without secrets.
/// What is stored stays as it is.
class RunReader {
 public:
  explicit RunReader(const Config& config);

  /// Throws when two of the run's measurements would become one.
  Run apply(Run run);
  /// The same for one benchmark of a program, while it is still being measured.
  void apply(Measurement& measurement) const;

  /// Whether `apply` learns spellings from it. Other runs may be applied on any thread, in any
  /// order.
  [[nodiscard]] static bool learns_from(const Run& run);

  [[nodiscard]] const Aliases& aliases() const { return aliases_; }
  [[nodiscard]] const os::Secrets& secrets() const { return secrets_; }

 private:
  void unify_spellings(Measurement& measurement);

  Aliases aliases_;
  os::Secrets secrets_;
  Strings skip_messages_;
  MeasureCatalog catalog_;
  Spellings benchmarks_;
  Spellings measures_;
};

}  // namespace benched
