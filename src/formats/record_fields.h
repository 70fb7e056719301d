#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <variant>

#include "benched/formats/benchmark_document.h"

namespace benched {

/// Removes the first value of that key and type. The library writes its own fields before the
/// user's, so what stays behind is the user's, even under the same key.
template <class... Types>
std::optional<Value> take_first(Record& record, std::string_view key) {
  const auto found = std::ranges::find_if(record, [&](const auto& field) {
    return field.first == key && (std::holds_alternative<Types>(field.second) || ...);
  });
  if (found == record.end()) return std::nullopt;
  Value value = std::move(found->second);
  record.erase(found);
  return value;
}

inline std::optional<double> as_number(const Value& value) {
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return static_cast<double>(*integer);
  if (const auto* number = std::get_if<double>(&value)) return *number;
  return std::nullopt;
}

inline std::string take_text(Record& record, std::string_view key) {
  return std::get<std::string>(take_first<std::string>(record, key).value_or(std::string()));
}

inline bool take_flag(Record& record, std::string_view key) {
  return take_first<bool>(record, key) == Value(true);
}

inline std::optional<double> take_number(Record& record, std::string_view key) {
  return as_number(take_first<std::int64_t, double>(record, key).value_or(Value()));
}

inline std::optional<std::int64_t> take_integer(Record& record, std::string_view key) {
  const auto number = take_number(record, key);
  if (!number || !std::isfinite(*number) || std::abs(*number) > 9e18) return std::nullopt;
  return static_cast<std::int64_t>(*number);
}

}  // namespace benched
