#include "benched/render/markup.h"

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

}  // namespace benched
