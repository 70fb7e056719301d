#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "benched/base/text.h"

/// Converts between an enum's values and their spellings in JSON, the config and flags.
namespace benched {

/// An enum is named when `names_of(Enum)` lists its values' spellings, in order.
template <class Enum>
concept NamedEnum = std::is_enum_v<Enum> && requires(Enum value) { names_of(value); };

template <NamedEnum Enum>
constexpr std::string_view spelling_of(Enum value) {
  return names_of(value).at(static_cast<std::size_t>(value));
}

template <NamedEnum Enum>
std::string name_of(Enum value) {
  return std::string(spelling_of(value));
}

template <NamedEnum Enum>
std::optional<Enum> find_enum(std::string_view name) {
  const auto names = names_of(Enum{});
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Enum>(found - names.begin());
}

template <NamedEnum Enum>
Strings all_names() {
  const auto names = names_of(Enum{});
  return {names.begin(), names.end()};
}

/// Throws an error that lists the spellings when `name` is none of them.
template <NamedEnum Enum>
Enum parse_enum(std::string_view name) {
  const auto value = find_enum<Enum>(name);
  if (!value) require_choice(std::string(name), all_names<Enum>());
  return value.value_or(Enum{});
}

}  // namespace benched
