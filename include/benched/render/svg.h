#pragma once

#include <string>

#include "benched/render/report_json.h"
#include "benched/trend/report.h"

/// Static pictures, for places that run no script.
namespace benched {

/// In every chart that benched writes.
inline constexpr std::string_view chart_mark = R"(class="benched-chart")";

/// charts/FAMILY.svg for each family: lines over the runs, or bars where there is just one run.
void emit_charts(const Report& report, const EmitFile& emit);

/// For a README: the latest value, where the user chose just one benchmark. Otherwise the number of
/// unfixed regressions.
std::string render_badge(const Report& report);

}  // namespace benched
