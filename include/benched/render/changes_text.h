#pragma once

#include <string>

#include "benched/os/terminal.h"
#include "benched/trend/history_gate.h"

/// What `benched changes` prints.
namespace benched {

std::string render_changes(const ChangeHistory& history, const os::Terminal& terminal);
std::string render_changes_markdown(const ChangeHistory& history);
std::string render_changes_json(const ChangeHistory& history);

}  // namespace benched
