#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

/// Splitting, joining, matching and parsing of plain strings.
namespace benched {

using Strings = std::vector<std::string>;

template <class Range, class Item>
bool contains(const Range& range, const Item& item) {
  return std::find(std::begin(range), std::end(range), item) != std::end(range);
}
void add_once(auto& items, const auto& item) {
  if (!contains(items, item)) items.push_back(item);
}
bool has_substring(std::string_view text, std::string_view part);
/// How a repeatable filter works: without entries it lets everything pass.
template <class Test>
bool none_or_any(const Strings& entries, Test test) {
  return entries.empty() || std::ranges::any_of(entries, test);
}

Strings split(std::string_view text, char separator);
/// Without the empty line after a final newline.
Strings split_lines(std::string_view text);
struct ShellWords {
  Strings words;
  /// One that is never closed.
  char open_quote = 0;
  /// The unquoted letters that a shell would not take as text.
  std::string operators;
};
/// Splits at white space, as a shell would for quotes and backslashes. Nothing is expanded.
ShellWords read_words(std::string_view text);
inline Strings split_words(std::string_view text) { return read_words(text).words; }
/// As one word for a shell, whatever is in it.
std::string single_quoted(std::string_view text);

/// Whether a POSIX extended regular expression is found in the text. Throws where it is not one.
bool matches_regex(const std::string& pattern, const std::string& text);

std::string join(const Strings& parts, std::string_view separator);
/// Without the empty ones.
std::string join_known(Strings parts, std::string_view separator);
/// "a, b, c and 4 more"
std::string join_some(const Strings& parts, std::size_t most = 5);
std::string trim(std::string_view text);
std::string to_lower(std::string text);
std::string to_upper(std::string text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
/// "1 run", "2 runs"
std::string count_of(std::size_t count, std::string_view noun);

/// Splits KEY=VALUE at the first `=`, and throws when there is none or the key is empty.
std::pair<std::string, std::string> split_assignment(const std::string& text);
/// How a repeatable KEY=VALUE filter works: every key must hold, with any of its values.
bool each_key_holds(const Strings& assignments,
                    const std::function<bool(const std::string&, const std::string&)>& holds);
std::optional<std::int64_t> parse_integer(std::string_view text);
/// Only finite numbers, whatever the locale.
std::optional<double> parse_number(std::string_view text);

/// A shell-style match in which `*` crosses `/`. Text always matches itself, brackets and all.
bool glob_match(const std::string& pattern, const std::string& text);

/// "; did you mean 'x'?" for the nearest choice, or nothing when none is near.
std::string did_you_mean(std::string_view typed, const Strings& choices);
/// Throws unless `typed` is one of `choices`.
void require_choice(const std::string& typed, const Strings& choices);

}  // namespace benched
