#include "cmake_presets.h"

#include <nlohmann/json.hpp>
#include <regex>

#include "benched/base/error.h"
#include "benched/formats/loose_json.h"
#include "benched/model/json.h"
#include "benched/os/environment.h"

namespace benched {
namespace {

using Declared = std::vector<Json>;

void read_presets(const fs::path& file, Declared& presets, std::vector<fs::path>& seen) {
  if (contains(seen, file) || !os::exists(file)) return;
  seen.push_back(file);
  const Json document =
      at_place(os::display_path(file), [&] { return parse_handwritten_json(os::read_file(file)); });
  for (const Json& preset : document.value("configurePresets", Json::array()))
    presets.emplace_back(preset)["version"] = document.value("version", 0);
  for (const Json& other : document.value("include", Json::array()))
    read_presets(os::real_path(file.parent_path() /
                               replace_all(other.get<std::string>(), "${hostSystemName}", "Linux")),
                 presets, seen);
}

/// Its own keys win, then those of the parent that is named first.
void inherit(const Json& preset, const Declared& presets, Json& whole, std::size_t depth) {
  for (const auto& [key, value] : preset.items()) whole.emplace(key, Json(value));
  const Json variables = preset.value("cacheVariables", Json::object());
  for (const auto& [name, value] : variables.items())
    whole["cacheVariables"].emplace(name, Json(value));
  for (const Json& parent : preset.value("inherits", Json::array())) {
    const auto found = std::ranges::find_if(
        presets, [&](const Json& one) { return one.value("name", Json()) == parent; });
    if (found != presets.end() && depth < presets.size())
      inherit(*found, presets, whole, depth + 1);
  }
}

/// With the macros that a condition is likely to have.
std::string expanded(std::string text) {
  static const std::regex variable(R"(\$p?env\{([^}]*)\})");
  std::string result;
  for (std::smatch found; std::regex_search(text, found, variable); text = found.suffix())
    result += found.prefix().str() + os::variable(found[1]).value_or("");
  return replace_all(result + text, "${hostSystemName}", "Linux");
}

bool holds_on_linux(const Json& condition) {
  if (!condition.is_object()) return condition != false;
  const auto text = [&](const char* key) { return expanded(condition.value(key, "")); };
  const std::string type = text("type");
  const Json parts = condition.value("conditions", Json::array());
  if (type == "equals" || type == "notEquals")
    return (text("lhs") == text("rhs")) == (type == "equals");
  if (type == "inList" || type == "notInList")
    return std::ranges::any_of(condition.at("list"), [&](const Json& item) {
             return expanded(item) == text("string");
           }) == (type == "inList");
  if (type == "matches" || type == "notMatches")
    return matches_regex(text("regex"), text("string")) == (type == "matches");
  if (type == "allOf") return std::ranges::all_of(parts, holds_on_linux);
  if (type == "anyOf") return std::ranges::any_of(parts, holds_on_linux);
  return type == "not" ? !holds_on_linux(condition.at("condition"))
                       : condition.value("value", true);
}

bool has_any_word(const std::string& name, std::initializer_list<const char*> words) {
  const Strings parts = split(replace_all(replace_all(to_lower(name), "-", "_"), ".", "_"), '_');
  return std::ranges::any_of(words, [&](const char* word) { return contains(parts, word); });
}

Preset describe_preset(const Json& whole, const fs::path& root) {
  Preset preset{.name = whole.value("name", ""),
                .generator = whole.value("generator", ""),
                .file_version = whole.value("version", 0)};
  const Json variables = whole.value("cacheVariables", Json::object());
  for (const auto& [name, given] : variables.items()) {
    const Json value = given.is_object() ? given.value("value", Json()) : given;
    if (!value.is_null())
      preset.variables[name] = value.is_string() ? value.get<std::string>() : value.dump();
  }
  std::string folder = whole.value("binaryDir", "");
  for (const auto& [macro, value] :
       std::map<std::string, std::string>{{"${sourceDir}", root},
                                          {"${presetName}", preset.name},
                                          {"${sourceParentDir}", root.parent_path()},
                                          {"${sourceDirName}", root.filename()},
                                          {"${hostSystemName}", "Linux"}})
    folder = replace_all(folder, macro, value);
  if (!folder.empty()) preset.build_folder = os::real_path(root / folder);
  return preset;
}

bool is_usable_here(const Preset& preset) {
  const auto compiler = preset.variables.find("CMAKE_CXX_COMPILER");
  const bool lacks_compiler =
      compiler != preset.variables.end() && !has_substring(compiler->second, "$") &&
      !os::find_program(compiler->second) && !os::is_executable_file(compiler->second);
  return !lacks_compiler && !names_instrumentation(preset.name) &&
         !preset.generator.starts_with("Visual") && preset.generator != "Xcode" &&
         !has_any_word(preset.name, {"windows", "win", "msvc", "mingw", "mac", "macos", "darwin",
                                     "ios", "android", "wasm", "emscripten"});
}

}  // namespace

bool Preset::is_optimized() const {
  const auto type = variables.find("CMAKE_BUILD_TYPE");
  return type != variables.end() && is_optimized_type(type->second);
}

std::pair<int, int> Preset::least_cmake() const {
  const std::map<std::int64_t, std::pair<int, int>, std::greater<>> by_version{
      {11, {4, 2}}, {10, {3, 31}}, {9, {3, 30}}, {8, {3, 28}}, {7, {3, 27}}, {INT64_MIN, {3, 19}}};
  return by_version.lower_bound(file_version)->second;
}

std::vector<Preset> usable_presets(const fs::path& root) try {
  Declared declared;
  std::vector<fs::path> seen;
  read_presets(root / "CMakePresets.json", declared, seen);
  std::vector<Preset> presets;
  for (const Json& own : declared) {
    Json whole = Json::object();
    inherit(own, declared, whole, 0);
    Preset preset = describe_preset(whole, root);
    if (!own.value("hidden", false) && holds_on_linux(whole.value("condition", Json())) &&
        is_usable_here(preset))
      presets.push_back(std::move(preset));
  }
  std::ranges::stable_sort(presets, std::greater(), [](const Preset& one) {
    const std::string name = to_lower(one.name);
    return std::tuple(!has_substring(name, "debug"), has_substring(name, "bench"),
                      one.is_optimized(), has_substring(name, "release"));
  });
  return presets;
} catch (const Json::exception& error) {
  throw input_error("CMakePresets.json: {}", json_error_text(error));
}

std::string plain_value(const std::string& value) {
  const std::string upper = to_upper(value);
  if (contains(Strings{"ON", "YES", "TRUE", "Y", "1"}, upper)) return "ON";
  return contains(Strings{"OFF", "NO", "FALSE", "N", "0", ""}, upper) ? "OFF" : value;
}

bool is_optimized_type(const std::string& build_type) {
  return contains(Strings{"release", "relwithdebinfo", "minsizerel"}, to_lower(build_type));
}

bool names_instrumentation(const std::string& name) {
  return has_substring(to_lower(name), "saniti") ||
         has_any_word(name, {"asan", "tsan", "ubsan", "msan", "coverage", "cov", "fuzz", "tidy"});
}

}  // namespace benched
