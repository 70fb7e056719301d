#include "benched/base/unicode.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <vector>

namespace benched {
namespace {

struct Character {
  utf8proc_int32_t code;
  std::string_view bytes;

  [[nodiscard]] std::size_t width() const { return utf8proc_charwidth(code); }
};

template <class Visit>
void for_each_character(std::string_view text, Visit visit) {
  while (!text.empty()) {
    utf8proc_int32_t code = 0;
    const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                         static_cast<utf8proc_ssize_t>(text.size()), &code);
    visit(length > 0 ? Character{code, text.substr(0, length)} : Character{0xFFFD, "\uFFFD"});
    text.remove_prefix(length > 0 ? length : 1);
  }
}

bool reorders_text(utf8proc_int32_t code) {
  return (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
}

}  // namespace

std::string valid_utf8(std::string_view bytes) {
  if (std::ranges::none_of(bytes, [](char byte) { return (byte & 0x80) != 0; }))
    return std::string(bytes);
  std::string text;
  text.reserve(bytes.size());
  for_each_character(bytes, [&](const Character& character) { text += character.bytes; });
  return text;
}

std::string printable(std::string_view text) {
  std::string shown;
  for_each_character(text, [&](const Character& character) {
    if (character.code == '\n') {
      shown += "\\n";
    } else if (character.code == '\t') {
      shown += "\\t";
    } else if (utf8proc_category(character.code) == UTF8PROC_CATEGORY_CC) {
      shown += fmt::format("\\x{:02x}", character.code);
    } else if (reorders_text(character.code)) {
      shown += fmt::format("\\u{:04x}", character.code);
    } else {
      shown += character.bytes;
    }
  });
  return shown;
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  for_each_character(text, [&](const Character& character) { width += character.width(); });
  return width;
}

std::string shorten(std::string_view text, std::size_t width) {
  const std::size_t whole = display_width(text);
  if (whole <= width) return std::string(text);
  if (width == 0) return {};
  const std::size_t tail_width = (width - 1) / 2;
  const std::size_t head_width = width - 1 - tail_width;
  std::string head;
  std::string tail;
  std::size_t column = 0;
  for_each_character(text, [&](const Character& character) {
    if (column + character.width() <= head_width) head += character.bytes;
    if (column >= whole - tail_width) tail += character.bytes;
    column += character.width();
  });
  return head + "…" + tail;
}

}  // namespace benched
