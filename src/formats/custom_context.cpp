// `AddCustomContext` has no fixed keys, so these are the usual spellings, without case and
// punctuation.
#include "benched/base/hash.h"
#include "readers.h"

namespace benched {
namespace {

std::string first_value_for(const Labels& context, const std::string& pattern) {
  for (const auto& [key, value] : context) {
    std::string letters = to_lower(key);
    std::erase_if(letters, [](char letter) { return std::isalnum(letter & 0xFF) == 0; });
    if (!trim(value).empty() && matches_regex(fmt::format("^({})$", pattern), letters))
      return trim(value);
  }
  return {};
}

}  // namespace

void apply_custom_context(RunHeader& header) {
  const auto value_for = std::bind_front(first_value_for, std::cref(header.provenance.context));
  Machine& machine = header.machine;
  if (const std::string id = value_for("(machine|runner|node|host)(id|name|type)?"); !id.empty())
    machine.id = id;
  machine.cpu_model = value_for("(host)?(cpu|processor)(model|brand|type|info)?(name|string)?");
  machine.architecture = value_for("(cpu|host)?arch(itecture)?");
  machine.os = value_for("os(name)?|operatingsystem");

  Executable& executable = header.environment.executables.front();
  executable.compiler = value_for("(cmake)?(cxx|cpp)?compiler(id|name|info)?|cxx|toolchain");
  executable.compiler_version = value_for("(cmake)?(cxx|cpp)?compiler(version|ver)");
  executable.build_type = value_for("(cmake)?build(type|config)");

  // The project's name often leads, as in MYLIB_GIT_COMMIT.
  const std::string commit = to_lower(value_for(
      "(.*git)?(commit(hash|id|sha)?|sha1?|revision|rev)|.*git(hash|head)|.*commit(hash|id|sha)?"));
  const std::string hash = commit.substr(0, commit.find_first_of("-+ "));
  if (hash.size() >= 7 && is_hexadecimal(hash)) header.subject.revision = hash;
  if (has_substring(commit, "dirty")) header.subject.dirty = true;
  header.subject.branch = value_for("(.*git)?branch(name)?");
}

}  // namespace benched
