#include "benched/render/escaping.h"

#include <fmt/format.h>

#include "benched/base/text.h"
#include "benched/base/unicode.h"

namespace benched {

std::string xml_characters(const std::string& text) {
  return replace_all(replace_all(printable(text), "\uFFFE", "\uFFFD"), "\uFFFF", "\uFFFD");
}

std::string markup_text(const std::string& text) {
  std::string result;
  for (const char letter : xml_characters(text)) {
    if (contains(std::string_view("<>&\"'"), letter)) {
      result += fmt::format("&#{};", static_cast<int>(letter));
    } else {
      result += letter;
    }
  }
  return result;
}

std::string without_ci_commands(std::string text) {
  const bool is_json = text.starts_with("{") || text.starts_with("[\n") || text.starts_with("[{");
  for (const std::string start : {"##[", "##vso[", "##teamcity["}) {
    if (has_substring(text, start))
      text = replace_all(text, start, replace_all(start, "[", is_json ? "\\u005b" : "\\["));
  }
  std::string safe;
  safe.reserve(text.size());
  bool starts_line = true;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto letter = static_cast<unsigned char>(text[at]);
    if (starts_line && letter == ':' && text[at + 1] == ':') safe += '\\';
    safe += text[at];
    // The runner trims any of Unicode's spaces first.
    starts_line =
        letter == '\n' || letter == '\r' || (starts_line && (letter <= ' ' || letter > '~'));
  }
  return safe;
}

}  // namespace benched
