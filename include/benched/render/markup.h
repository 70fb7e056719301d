#pragma once

#include <string>

/// Escapes other people's text for HTML and XML.
namespace benched {

/// Without the characters that XML has no way to write.
std::string xml_characters(const std::string& text);

/// Escaped for an element or a quoted attribute of HTML or XML.
std::string markup_text(const std::string& text);

}  // namespace benched
