#pragma once

#include <string>

/// Keeps other programs' text from giving orders to the service that shows a job's log.
namespace benched {

/// GitHub obeys a line that starts with `::`, and `##[` anywhere; Azure and TeamCity have their own
/// words between `##` and `[`. Text gets a backslash there, which Markdown does not show. JSON
/// keeps its value.
std::string without_ci_commands(std::string text);

}  // namespace benched
