#include <cmath>
#include <nlohmann/json.hpp>

#include "benched/model/json.h"
#include "benched/model/json_values.h"
#include "json_fields.h"

namespace benched {
namespace {

template <class Type>
Json encode(const Type& value);

template <class Type>
bool is_unset(const Type& value) {
  if constexpr (Optional<Type>) {
    return !value.has_value();
  } else if constexpr (std::is_arithmetic_v<Type>) {
    return value == Type();
  } else {
    return value.empty();
  }
}

struct Writer {
  Json object = Json::object();

  void required(const char* key, const auto& value) { object[key] = encode(value); }
  void always(const char* key, const auto& value) { required(key, value); }
  void always(const char* key, const std::string& text) { object[key] = text_or_null(text); }
  void if_set(const char* key, const auto& value) {
    if (!is_unset(value)) required(key, value);
  }
  void derived(const char* key, const auto& compute) { required(key, compute()); }
};

template <class Type>
Json encode(const Type& value) {
  if constexpr (std::is_same_v<Type, std::monostate>) {
    return nullptr;
  } else if constexpr (std::is_arithmetic_v<Type> || std::is_same_v<Type, std::string>) {
    return value;
  } else if constexpr (NamedEnum<Type>) {
    return name_of(value);
  } else if constexpr (std::is_same_v<Type, Timestamp>) {
    return format_timestamp(value);
  } else if constexpr (std::is_same_v<Type, Value>) {
    return std::visit([](const auto& held) { return encode(held); }, value);
  } else if constexpr (Optional<Type>) {
    return value ? encode(*value) : Json();
  } else if constexpr (Keyed<Type>) {
    Json object = Json::object();
    // Its keys are unique already, and looking each up would take quadratic time.
    auto& members = object.get_ref<Json::object_t&>();
    members.reserve(std::ranges::distance(value));
    for (const auto& [key, item] : value) members.emplace_back(key, encode(item));
    return object;
  } else if constexpr (List<Type>) {
    Json array = Json::array();
    for (const auto& item : value) array.push_back(encode(item));
    return array;
  } else {
    Writer writer;
    fields(writer, value);
    return std::move(writer.object);
  }
}

}  // namespace

Json to_json(const RunHeader& header) { return encode(header); }
Json to_json(const Measurement& measurement) { return encode(measurement); }
Json to_json(const Timeline& timeline) { return encode(timeline); }
Json to_json(const Parameters& parameters) { return encode(parameters); }
Json to_json(const Run& run) { return encode(run); }

}  // namespace benched
