#include <simdjson.h>

#include <cmath>
#include <memory_resource>
#include <nlohmann/json.hpp>
#include <unordered_set>

#include "benched/base/error.h"
#include "benched/base/limits.h"
#include "benched/model/json.h"
#include "integrity.h"
#include "json_fields.h"

// Reading a long history is mostly parsing, so stored runs go through simdjson.
namespace benched {
namespace {

using Element = simdjson::dom::element;
using Object = simdjson::dom::object;
using Array = simdjson::dom::array;

template <class Type>
Type as(Element json, const char* what) {
  Type value{};
  if (json.get(value) != simdjson::SUCCESS) throw input_error("it is not {}", what);
  return value;
}

template <class Type>
void decode(Element json, Type& value);

void decode(Element json, bool& value) { value = as<bool>(json, "true or false"); }

[[gnu::flatten]] void decode(Element json, std::int64_t& value) {
  value = as<std::int64_t>(json, "an integer");
}

[[gnu::flatten]] void decode(Element json, double& value) {
  value = json.is_null() ? NAN : as<double>(json, "a number");
}

[[gnu::flatten]] void decode(Element json, std::string& value) {
  value = as<std::string_view>(json, "text");
}

void decode(Element json, Timestamp& value) {
  const auto time = parse_timestamp(as<std::string_view>(json, "a date and time"));
  if (!time) throw input_error("it is not a date and time");
  value = *time;
}

void decode(Element json, Value& value) {
  if (json.is_bool()) {
    decode(json, value.emplace<bool>());
  } else if (json.is_int64()) {
    decode(json, value.emplace<std::int64_t>());
  } else if (json.is_number()) {
    decode(json, value.emplace<double>());
  } else if (!json.is_null()) {
    value = std::string(as<std::string_view>(json, "a number, text, true, false or null"));
  }
}

[[gnu::flatten]] void decode(Element json, Statistics& statistics) {
  const auto object = as<Object>(json, "an object");
  statistics.clear();
  statistics.reserve(object.size());
  for (const auto& [name, value] : object) decode(value, statistics[name]);
}

[[gnu::flatten]] void decode(Element json, std::vector<double>& values) {
  const auto items = as<Array>(json, "an array");
  values.clear();
  values.reserve(items.size());
  for (const Element item : items) decode(item, values.emplace_back());
}

/// The runs of a history mostly have the same measures, so those that are there are reused.
void decode(Element json, std::map<std::string, Measure>& measures) {
  auto next = measures.begin();
  for (const auto& [name, item] : as<Object>(json, "an object")) {
    if (next != measures.end() && next->first != name) next = measures.erase(next, measures.end());
    decode(item, next != measures.end() ? (next++)->second : measures[std::string(name)]);
  }
  measures.erase(next, measures.end());
}

/// These leave only the memory of members that the document is sure to replace.
void reset(Measure& used) {
  used = {.samples = std::move(used.samples), .stats = std::move(used.stats)};
}

void reset(Measurement& used) {
  used.iterations.clear();
  used = {.id = std::move(used.id),
          .name = std::move(used.name),
          .family = std::move(used.family),
          .group = std::move(used.group),
          .parameters = std::move(used.parameters),
          .iterations = std::move(used.iterations),
          .measures = std::move(used.measures)};
}

[[gnu::flatten]] std::optional<Element> member_of(Object object, std::string_view key) {
  Element found;
  return object[key].get(found) == simdjson::SUCCESS ? std::optional(found) : std::nullopt;
}

/// Looking for an absent key is slow, so the usual order of keys is worth a try.
enum class KeyOrder { as_written, any };

template <KeyOrder Order>
class Reader {
 public:
  [[gnu::flatten]] explicit Reader(Object object)
      : object_(object),
        next_(object.begin()),
        end_(object.end()),
        next_key_(next_ != end_ ? next_.key() : "") {}

  [[gnu::always_inline]] void required(std::string_view key, auto& value) {
    if (const auto found = find(key)) {
      decode_member(key, *found, value);
    } else if (Order == KeyOrder::any) {
      throw input_error("the key '{}' is missing", key);
    } else {
      lacks_key_ = true;
    }
  }
  [[gnu::always_inline]] void always(std::string_view key, auto& value) {
    const auto found = find(key);
    if (found && !found->is_null()) decode_member(key, *found, value);
  }
  [[gnu::always_inline]] void if_set(std::string_view key, auto& value) { always(key, value); }
  void derived(std::string_view /*key*/, const auto& /*compute*/) {}

  [[nodiscard]] bool has_read_all() const { return !lacks_key_ && next_ == end_; }

 private:
  [[gnu::always_inline]] std::optional<Element> find(std::string_view key) {
    if constexpr (Order == KeyOrder::any) return member_of(object_, key);
    if (next_key_ != key) return std::nullopt;
    return take_next();
  }

  [[gnu::flatten]] Element take_next() {
    const Element value = (next_++).value();
    next_key_ = next_ != end_ ? next_.key() : "";
    return value;
  }

  static void decode_member(std::string_view key, Element json, auto& value) {
    at_place(key, [&] { decode(json, value); });
  }

  Object object_;
  Object::iterator next_;
  Object::iterator end_;
  std::string_view next_key_;
  bool lacks_key_ = false;
};

template <class Type>
void decode_fields(Object object, Type& value) {
  if constexpr (std::same_as<Type, Measurement> || std::same_as<Type, Measure>) {
    reset(value);
    Reader<KeyOrder::as_written> reader(object);
    fields(reader, value);
    if (reader.has_read_all()) return;
  }
  Reader<KeyOrder::any> reader(object);
  fields(reader, value);
}

template <class Type>
void decode(Element json, Type& value) {
  if constexpr (NamedEnum<Type>) {
    value = parse_enum<Type>(as<std::string_view>(json, "text"));
  } else if constexpr (Optional<Type>) {
    value = typename Type::value_type{};
    decode(json, *value);
  } else if constexpr (Keyed<Type>) {
    value.clear();
    for (const auto& [key, item] : as<Object>(json, "an object"))
      decode(item, value.insert(value.end(), {std::string(key), {}})->second);
  } else if constexpr (List<Type>) {
    std::size_t count = 0;
    const auto items = as<Array>(json, "an array");
    value.reserve(items.size());
    for (const Element item : items)
      decode(item, ++count > value.size() ? value.emplace_back() : value[count - 1]);
    value.resize(count);
  } else {
    decode_fields(as<Object>(json, "an object"), value);
  }
}

/// Valid until this thread's next call.
Element parse(std::string_view text) {
  thread_local simdjson::dom::parser parser;
  if (parser.max_depth() != nesting_limit && parser.allocate(0, nesting_limit) != simdjson::SUCCESS)
    throw std::bad_alloc();
  Element json;
  if (parser.parse(text.data(), text.size()).get(json) == simdjson::SUCCESS) return json;
  // That says where the fault is, and takes what an editor may add, such as a BOM.
  const auto error = parser.parse(dump_json(parse_json(text), Layout::one_line)).get(json);
  if (error == simdjson::SUCCESS) return json;
  throw input_error("it is not valid JSON: {}", simdjson::error_message(error));
}

template <class Document>
Document decode_document(Element json, Document document = {}) {
  // Checked first, since a newer document may differ in any other key.
  double version = 0;
  const std::int64_t newest = json["retraction"].error() == simdjson::SUCCESS
                                  ? retraction_schema_version
                                  : current_schema_version;
  if (json["schema_version"].get(version) == simdjson::SUCCESS &&
      version > static_cast<double>(newest)) {
    throw input_error("it has schema_version {}, and this benched reads up to {}; upgrade benched",
                      version, newest);
  }
  decode(json, document);
  return document;
}

}  // namespace

RunHeader parse_header(std::string_view text) { return decode_document<RunHeader>(parse(text)); }

std::string checksum_of(std::string_view document) { return content_checksum(parse(document)); }

Run parse_run(std::string_view text, Trust trust, Run used) {
  const Element json = parse(text);
  Run run = decode_document(json, Run{.measurements = std::move(used.measurements)});
  if (trust == Trust::check) require_intact(json, run);
  std::pmr::monotonic_buffer_resource memory;
  std::pmr::unordered_set<std::string_view> ids(run.measurements.size(), &memory);
  for (const Measurement& measurement : run.measurements) {
    if (!ids.insert(measurement.id).second) {
      throw input_error("it has two measurements with the id {}", measurement.id);
    }
  }
  return run;
}

}  // namespace benched
