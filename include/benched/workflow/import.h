#pragma once

#include <optional>
#include <string>
#include <vector>

#include "benched/base/error.h"
#include "benched/config/config.h"
#include "benched/formats/import_identity.h"

/// The steps of `benched import`.
namespace benched {

struct ImportRequest {
  /// Files, folders or `-`.
  std::vector<fs::path> paths;
  ReadOptions reading;
  ImportIdentity identity;
  bool dry_run = false;
};

struct ImportSummary {
  std::vector<RunHeader> imported;
  /// Runs that the store already had.
  std::size_t skipped = 0;
  /// One for each file that could not be imported.
  std::vector<Error> failures;
};

ImportSummary import_runs(const Config& config, ImportRequest request, Sink& sink);

}  // namespace benched
