#pragma once

#include <string>

#include "benched/render/changes_text.h"
#include "benched/workflow/compare.h"
#include "benched/trend/build_report.h"

namespace benched {

struct ChangesRequest {
  ReportRequest history;
  GateFlags gate;
  /// What a gate does while the history is too short to show a change.
  IfNoBaseline if_no_baseline = IfNoBaseline::fail;
};

ChangeHistory search_history(const Config& config, const ChangesRequest& request, Sink& sink);

}  // namespace benched
