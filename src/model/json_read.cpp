#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "benched/base/error.h"
#include "benched/model/json.h"
#include "json_fields.h"

namespace benched {
namespace {

template <class Type>
void decode(const Json& json, Type& value);

void expect(bool holds, const char* what) {
  if (!holds) throw input_error("it is not {}", what);
}

void decode(const Json& json, bool& value) {
  expect(json.is_boolean(), "true or false");
  value = json.get<bool>();
}

void decode(const Json& json, std::int64_t& value) {
  expect(json.is_number_integer(), "an integer");
  value = json.get<std::int64_t>();
}

void decode(const Json& json, double& value) {
  expect(json.is_number() || json.is_null(), "a number");
  value = json.is_null() ? NAN : json.get<double>();
}

void decode(const Json& json, std::string& value) {
  expect(json.is_string(), "text");
  value = json.get<std::string>();
}

void decode(const Json& json, Timestamp& value) {
  const auto time = json.is_string() ? parse_timestamp(json.get<std::string>()) : std::nullopt;
  expect(time.has_value(), "a date and time");
  value = time.value_or(Timestamp{});
}

void decode(const Json& json, Value& value) {
  expect(json.is_primitive(), "a number, text, true, false or null");
  if (json.is_boolean()) value = json.get<bool>();
  if (json.is_number_integer()) value = json.get<std::int64_t>();
  if (json.is_number_float()) value = json.get<double>();
  if (json.is_string()) value = json.get<std::string>();
}

struct Reader {
  const Json* object;

  void required(const char* key, auto& value) const {
    const auto found = object->find(key);
    if (found == object->end()) throw input_error("the key '{}' is missing", key);
    at_place(key, [&] { decode(*found, value); });
  }
  void always(const char* key, auto& value) const {
    const auto found = object->find(key);
    if (found != object->end() && !found->is_null()) at_place(key, [&] { decode(*found, value); });
  }
  void if_set(const char* key, auto& value) const { always(key, value); }
  void derived(const char* /*key*/, const auto& /*compute*/) const {}
};

template <class Type>
void decode(const Json& json, Type& value) {
  if constexpr (NamedEnum<Type>) {
    expect(json.is_string(), "text");
    value = parse_enum<Type>(json.get<std::string>());
  } else if constexpr (Optional<Type>) {
    value = typename Type::value_type{};
    decode(json, *value);
  } else if constexpr (Keyed<Type>) {
    expect(json.is_object(), "an object");
    for (const auto& item : json.items()) {
      decode(item.value(), value.insert(value.end(), {item.key(), {}})->second);
    }
  } else if constexpr (List<Type>) {
    expect(json.is_array(), "an array");
    value.reserve(json.size());
    for (const Json& item : json) decode(item, value.emplace_back());
  } else {
    expect(json.is_object(), "an object");
    Reader reader{&json};
    fields(reader, value);
  }
}

template <class Document>
Document decode_document(const Json& json) {
  // Checked first, since a newer document may differ in any other key.
  const auto version = json.find("schema_version");
  if (version != json.end() && version->is_number() && *version > current_schema_version) {
    throw input_error("it has schema_version {}, and this benched reads up to {}; upgrade benched",
                      version->dump(), current_schema_version);
  }
  Document document;
  decode(json, document);
  return document;
}

}  // namespace

RunHeader header_from_json(const Json& json) { return decode_document<RunHeader>(json); }

Run run_from_json(const Json& json) {
  Run run = decode_document<Run>(json);
  std::set<std::string_view> ids;
  for (const Measurement& measurement : run.measurements) {
    if (!ids.insert(measurement.id).second) {
      throw input_error("it has two measurements with the id {}", measurement.id);
    }
  }
  return run;
}

}  // namespace benched
