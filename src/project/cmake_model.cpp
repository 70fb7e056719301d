#include "benched/project/cmake_model.h"

#include <nlohmann/json.hpp>

#include "benched/base/log.h"
#include "benched/model/json.h"

namespace benched {
namespace {

constexpr const char* api_folder = ".cmake/api/v1";

Json read_reply(const fs::path& file) { return Json::parse(os::read_or_empty(file)); }

/// Ids are NAME::@FOLDER.
std::string target_named_by(const std::string& id) { return id.substr(0, id.rfind("::@")); }

CMakeTarget read_cmake_target(Json json, const fs::path& build_folder) {
  CMakeTarget target{.type = json.at("type"),
                     .folder = os::real_path(build_folder / json.at("paths").value("build", ""))};
  if (json.contains("artifacts")) target.file = json["artifacts"].at(0).value("path", "");
  for (const Json& fragment : json["link"]["commandFragments"]) {
    for (const std::string& word : split_words(fragment.value("fragment", "")))
      target.libraries.insert(fs::path(word).filename());
  }
  for (const Json& source : json["sources"]) {
    const fs::path path = source.value("path", "");
    target.source_names.insert(path.filename());
    // The objects of other targets count as generated too.
    target.has_generated_source |= source.value("isGenerated", false) && path.extension() != ".o";
  }
  for (const Json& other : json["dependencies"])
    target.dependencies.push_back(target_named_by(other.at("id")));
  for (Json& group : json["compileGroups"]) {
    for (const Json& define : group["defines"]) target.defines += define.value("define", "") + " ";
  }
  return target;
}

}  // namespace

void request_model(const fs::path& build_folder) {
  const fs::path queries = build_folder / api_folder / "query/client-benched";
  os::create_folders(queries);
  os::write_file(queries / "codemodel-v2", "");
}

CMakeModel read_model(const fs::path& build_folder) try {
  const fs::path replies = build_folder / api_folder / "reply";
  Strings indexes = os::visible_names(replies);
  std::erase_if(indexes, [](const std::string& name) { return !name.starts_with("index-"); });
  if (indexes.empty()) return {};
  const Json index = read_reply(replies / std::ranges::max(indexes));
  const Json model = read_reply(
      replies / index.at("reply").at("client-benched").at("codemodel-v2").value("jsonFile", ""));
  const Json& configurations = model.at("configurations");
  const auto release = std::ranges::find_if(
      configurations, [](const Json& one) { return one.at("name") == "Release"; });
  CMakeModel targets;
  for (const Json& target :
       (release != configurations.end() ? *release : configurations.at(0)).at("targets"))
    targets[target.at("name")] =
        read_cmake_target(read_reply(replies / target.value("jsonFile", "")), build_folder);
  return targets;
} catch (const Json::exception& error) {
  log_debug("CMake has not described {}: {}", build_folder.string(), error.what());
  return {};
}

}  // namespace benched
