#pragma once

#include "benched/render/report_json.h"

/// Static charts, for places that run no script.
namespace benched {

/// In every chart that benched writes.
inline constexpr std::string_view chart_mark = R"(class="benched-chart")";

/// charts/FAMILY.svg for each family: lines over the runs, or bars where there is just one run.
void emit_charts(const Report& report, const EmitFile& emit);

}  // namespace benched
