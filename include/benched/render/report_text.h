#pragma once

#include <string>

#include "benched/os/terminal.h"
#include "benched/trend/report.h"

/// A report's latest values, changes and sparklines as text.
namespace benched {

std::string render_report(const Report& report, const os::Terminal& terminal);
std::string render_report_markdown(const Report& report);

}  // namespace benched
