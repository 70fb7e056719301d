#pragma once

#include <optional>
#include <string>
#include <vector>

#include "benched/base/error.h"
#include "benched/config/config.h"
#include "benched/formats/result_file.h"

namespace benched {

/// What the user says of the runs. Names and labels replace a file's; the rest only fills its gaps.
struct ImportIdentity {
  std::string machine;
  Identity suite;
  Identity subject;
  std::optional<Timestamp> date;
};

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
