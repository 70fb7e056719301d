#pragma once

#include <cstddef>
#include <string>
#include <string_view>

/// Makes other programs' text safe to print, and measures it in terminal columns.
namespace benched {

/// Each byte that is not part of a UTF-8 character becomes U+FFFD.
std::string valid_utf8(std::string_view bytes);

/// Spells out control characters, so that other people's text cannot steer a terminal.
std::string printable(std::string_view text);

/// Terminal columns.
std::size_t display_width(std::string_view text);

/// Cuts the middle out of text that is too wide: names differ at their start and at their end.
std::string shorten(std::string_view text, std::size_t width);

}  // namespace benched
