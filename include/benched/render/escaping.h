#pragma once

#include <string>

/// Keeps other people's text as text, in HTML, XML and logs.
namespace benched {

/// Without the characters that XML has no way to write.
std::string xml_characters(const std::string& text);

/// Escaped for an element or a quoted attribute of HTML or XML.
std::string markup_text(const std::string& text);

/// So that it gives no orders to the service that shows a job's log.
/// GitHub obeys a line that starts with `::`, and `##[` anywhere; Azure and TeamCity have their own
/// words between `##` and `[`. Text gets a backslash there, which Markdown does not show. JSON
/// keeps its value.
std::string without_ci_commands(std::string text);

}  // namespace benched
