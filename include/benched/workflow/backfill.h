#pragma once

#include <optional>
#include <vector>

#include "benched/measure/record.h"
#include "benched/render/revision_text.h"

/// The steps of `benched run --revisions`.
namespace benched {

struct BackfillRequest {
  RunRequest run;
  Strings revisions;
  std::optional<std::int64_t> steps;
  bool saves = true;
};

struct Backfill {
  std::vector<BackfillStep> steps;
  std::vector<Error> failures;
};

/// Builds and measures past commits, oldest first. Each run is stored as it ends, so the same
/// request goes on from an interrupt.
Backfill backfill(const Config& config, const BackfillRequest& request, Sink& sink);

}  // namespace benched
