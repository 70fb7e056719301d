#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "benched/base/error.h"
#include "benched/base/time.h"
#include "benched/model/json.h"

namespace benched {

/// A place in someone else's JSON. What is absent counts as null, and a value of the wrong type is
/// an input error that says where it is.
class Field {
 public:
  explicit Field(const Json& json, std::string place = "")
      : json_(&json), place_(std::move(place)) {}

  Field operator[](const std::string& key) const;
  [[nodiscard]] Field at(std::size_t index) const;
  [[nodiscard]] const Json& json() const { return *json_; }

  [[nodiscard]] bool is_set() const;
  [[nodiscard]] bool is_list() const;
  [[nodiscard]] bool is_object() const;
  /// A bare NaN or Infinity.
  [[nodiscard]] bool is_non_finite() const;

  /// Empty for null.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::string required_text() const;
  /// Nothing unless it is a number. For all of these, one in quotes is a number too.
  [[nodiscard]] std::optional<double> any_number() const;
  [[nodiscard]] double finite_number() const;
  /// NaN for null, and for what is not finite.
  [[nodiscard]] double number() const;
  [[nodiscard]] std::vector<double> numbers() const;
  /// Nothing for any other type.
  [[nodiscard]] std::optional<std::int64_t> integer() const;
  [[nodiscard]] std::optional<bool> flag() const;
  /// From ISO 8601, or milliseconds since the epoch.
  [[nodiscard]] std::optional<Timestamp> date() const;
  /// A list or an object becomes its JSON text.
  [[nodiscard]] Value value() const;

  /// Both are empty for null.
  [[nodiscard]] std::vector<Field> items() const;
  [[nodiscard]] std::vector<std::pair<std::string, Field>> members() const;

  /// "results[2].mean is "x", not EXPECTED"
  [[nodiscard]] Error is_not(const std::string& expected) const;

 private:
  [[nodiscard]] std::string place_of(const std::string& key) const;

  const Json* json_;
  std::string place_;
};

}  // namespace benched
