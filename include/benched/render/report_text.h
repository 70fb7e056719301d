#pragma once

#include <string>

#include "benched/os/terminal.h"
#include "benched/trend/history_gate.h"
#include "benched/trend/report.h"

/// A history's latest values, changes and sparklines as text.
namespace benched {

std::string render_report(const Report& report, const os::Terminal& terminal);
std::string render_report_markdown(const Report& report);

std::string render_changes(const ChangeHistory& history, const os::Terminal& terminal);
std::string render_changes_markdown(const ChangeHistory& history);
std::string render_changes_json(const ChangeHistory& history);

}  // namespace benched
