#pragma once

#include <optional>
#include <string>

#include "benched/analysis/comparison.h"
#include "benched/base/sink.h"
#include "benched/config/config.h"
#include "benched/query/filter.h"

/// The steps of `benched compare`.
namespace benched {

/// Each side is a selector or a result file.
struct CompareRequest {
  std::string base;
  std::string head;
  /// KEY=VALUE, to compare variants within head in place of two runs.
  std::optional<std::string> baseline;
  Filter filter;
  GateFlags gate;
  /// Whether a head that is one side of a pair is compared with the other, in place of `base`.
  bool prefers_partner = false;
  /// Whether to get what a shallow clone lacks from origin first.
  bool fetch = false;
};

Comparison compare(const Config& config, const CompareRequest& request, Sink& sink);

}  // namespace benched
