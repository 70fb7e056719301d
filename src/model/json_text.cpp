#include <simdjson.h>

#include <nlohmann/json.hpp>
#include <unordered_map>

#include "benched/base/error.h"
#include "benched/base/limits.h"
#include "benched/model/json.h"

namespace benched {
namespace {

/// The library has no limit of its own, and copies a value by recursion.
void check_nesting(std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (letter == '\\') ++i;
    if (letter == '"') in_string = !in_string;
    if (in_string) continue;
    if (letter == '}' || letter == ']') --depth;
    if (letter == '{' || letter == '[') check_depth(++depth);
  }
}

/// The other parser looks each key up among all earlier ones. Of a repeated key, the last counts.
Json converted(simdjson::dom::element element) {
  using simdjson::dom::element_type;
  Json json;
  switch (element.type()) {
    case element_type::ARRAY:
      json = Json::array();
      for (const simdjson::dom::element item : simdjson::dom::array(element))
        json.push_back(converted(item));
      break;
    case element_type::OBJECT: {
      const simdjson::dom::object object(element);
      auto& members = (json = Json::object()).get_ref<Json::object_t&>();
      members.reserve(object.size());
      std::unordered_map<std::string_view, std::ptrdiff_t> places;
      for (const auto& [key, value] : object) {
        const auto [place, is_new] = places.emplace(key, members.size());
        if (is_new) members.emplace_back(std::string(key), Json());
        members.begin()[place->second].second = converted(value);
      }
      break;
    }
    case element_type::INT64:
      return static_cast<std::int64_t>(element) < 0 ? Json(static_cast<std::int64_t>(element))
                                                    : Json(static_cast<std::uint64_t>(element));
    case element_type::UINT64:
      return static_cast<std::uint64_t>(element);
    case element_type::DOUBLE:
      return static_cast<double>(element);
    case element_type::STRING:
      return std::string_view(element);
    case element_type::BOOL:
      return static_cast<bool>(element);
    default:
      break;
  }
  return json;
}

}  // namespace

Json parse_json(std::string_view text) {
  check_nesting(text);
  simdjson::dom::parser parser;
  simdjson::dom::element element;
  const simdjson::error_code fault = parser.parse(text.data(), text.size()).get(element);
  if (fault == simdjson::SUCCESS) return converted(element);
  if (fault == simdjson::MEMALLOC) throw std::bad_alloc();
  // This one says where the fault is, and takes a byte-order mark and integers of any size.
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    throw input_error("it is not valid JSON: {}", json_error_text(error));
  }
}

std::string json_error_text(const std::exception& error) {
  const std::string_view message = error.what();
  return trim(message.substr(message.find(']') + 1, 200));
}

std::string dump_json(const Json& json, Layout layout) {
  return json.dump(layout == Layout::indented ? 2 : -1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace benched
