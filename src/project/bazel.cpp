#include "benched/project/bazel.h"

#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include "benched/base/error.h"
#include "benched/model/json.h"
#include "benched/project/build_targets.h"

namespace benched {
namespace {

constexpr const char* facts_suffix = ".benched.json";

struct BazelRule {
  bool is_program = false;
  /// Its dependencies and link options.
  Strings links;
};
using BazelRules = std::map<std::string, BazelRule>;

bool is_library_label(const std::string& label) {
  return matches_regex("[:/](g|google[-_]?)?benchmark(_main)?$|^-lbenchmark(_main)?$", label);
}

/// `known` keeps each answer, and ends a cycle.
bool links_library(const std::string& label, const BazelRules& rules,
                   std::map<std::string, bool>& known) {
  const auto rule = rules.find(label);
  if (rule == rules.end()) return is_library_label(label);
  if (!known.try_emplace(label, false).second) return known[label];
  return known[label] = (!rule->second.is_program && is_library_label(label)) ||
                        std::ranges::any_of(rule->second.links, [&](const std::string& other) {
                          return links_library(other, rules, known);
                        });
}

/// With the content of each parameter file, which has a word on each line. Some versions of Bazel
/// list that content as well as the file.
Strings arguments_of(const Json& action, const fs::path& execution_root) {
  const Strings given = action.value("arguments", Strings());
  Strings words;
  for (const std::string& word : given) {
    if (!word.starts_with('@') || !word.ends_with(".params")) {
      words.push_back(word);
    } else if (!contains(given, "-o")) {
      std::ranges::move(split_lines(os::read_or_empty(execution_root / word.substr(1))),
                        std::back_inserter(words));
    }
  }
  return words;
}

/// Without those that name a file, and so differ from one source to the next.
Strings lasting_flags(Strings words) {
  std::erase_if(words, [](const std::string& word) {
    return !matches_regex("^-(O|m|f|g|D|U|std=)", word) || word.starts_with("-frandom-seed") ||
           has_substring(word, "/");
  });
  return words;
}

}  // namespace

Strings bazel_benchmark_labels(std::string_view xml) {
  pugi::xml_document document;
  document.load_buffer(xml.data(), xml.size());
  BazelRules rules;
  for (const pugi::xml_node& node : document.document_element().children("rule")) {
    BazelRule& rule = rules[node.attribute("name").value()];
    rule.is_program =
        contains(Strings{"cc_binary", "cc_test"}, node.attribute("class").value()) &&
        node.select_node("boolean[@name='linkshared' and @value='true']").node().empty();
    for (const pugi::xpath_node& link :
         node.select_nodes("list[@name='deps' or @name='implementation_deps' or "
                           "@name='linkopts']//@value | label[@name='actual']/@value"))
      rule.links.emplace_back(link.attribute().value());
  }
  Strings labels;
  std::map<std::string, bool> known;
  for (const auto& [label, rule] : rules) {
    const Strings folders = split(label.substr(0, label.find(':')), '/');
    const bool is_foreign =
        std::ranges::any_of(folders, is_vendor_name) || contains(folders, ".benched");
    if (rule.is_program && !is_foreign && links_library(label, rules, known))
      labels.push_back(label);
  }
  return labels;
}

std::string name_of_label(const std::string& label) {
  const std::string path = label.substr(std::min(label.find_first_not_of("@/:"), label.size()));
  return replace_all(replace_all(path, "/", "."), ":", ".");
}

fs::path BazelProgram::working_directory() const {
  // The program itself is there under its path below bazel-out/CONFIGURATION/bin.
  const std::string own =
      file.native().substr(file.native().find("/bin/", file.native().rfind("/bazel-out/")) + 5);
  for (const std::string& workspace : os::visible_names(runfiles())) {
    if (os::exists(runfiles() / workspace / own)) return runfiles() / workspace;
  }
  return {};
}

std::map<std::string, BazelProgram> read_bazel_actions(std::string_view json,
                                                       const fs::path& execution_root) try {
  Json graph = Json::parse(json);
  std::map<std::string, std::string> labels;
  for (const Json& target : graph["targets"]) {
    const std::string label = target.at("label");
    labels[target.at("id").dump()] = label.substr(label.find("//"));
  }
  std::map<std::string, BazelProgram> programs;
  for (const Json& action : graph["actions"]) {
    BazelProgram& program = programs[labels.at(action.at("targetId").dump())];
    const Strings words = arguments_of(action, execution_root);
    const auto option = std::ranges::find(words, "-o");
    if (action.at("mnemonic") == "CppCompile") program.flags = lasting_flags(words);
    if (action.at("mnemonic") != "CppLink" || words.end() - option < 2 ||
        !os::is_executable_file(execution_root / option[1]))
      continue;
    program.file = os::real_path(execution_root / option[1]);
    program.link = {execution_root, words};
    // As in bazel-out/k8-opt/bin.
    for (const char* mode : {"opt", "dbg", "fastbuild"}) {
      if (has_substring(split(option[1], '/').at(1), fmt::format("-{}", mode))) program.mode = mode;
    }
  }
  std::erase_if(programs, [](const auto& entry) { return entry.second.file.empty(); });
  return programs;
} catch (const std::exception& error) {
  throw system_error("the answer of `bazel aquery` cannot be read: {}", error.what());
}

void save_bazel_program(const BazelProgram& program) {
  const Json json{{"mode", program.mode},
                  {"flags", program.flags},
                  {"folder", program.link.folder.native()},
                  {"link", program.link.words}};
  os::replace_file(program.file.native() + facts_suffix, dump_json(json, Layout::one_line));
}

std::optional<BazelProgram> find_bazel_program(const fs::path& file) {
  const fs::path real = os::real_path(file);
  const Json json = Json::parse(os::read_or_empty(real.native() + facts_suffix), nullptr, false);
  if (!json.is_object()) return std::nullopt;
  return BazelProgram{real,
                      json.value("mode", ""),
                      json.value("flags", Strings()),
                      {json.value("folder", ""), json.value("link", Strings())}};
}

}  // namespace benched
