#include "benched/os/environment.h"

#include <unistd.h>

#include <cstdlib>

#include "benched/base/text.h"

namespace benched::os {

Variables inherited_variables() {
  Variables variables;
  for (char* const* entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text(*entry);
    const std::size_t equals = text.find('=');
    if (equals != std::string_view::npos) {
      variables.emplace(text.substr(0, equals), text.substr(equals + 1));
    }
  }
  return variables;
}

std::optional<std::string> variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

std::optional<fs::path> find_program(const std::string& name, const Variables& variables) {
  const bool has_path = variables.contains("PATH") && !variables.at("PATH").empty();
  for (const std::string& folder : split(has_path ? variables.at("PATH") : "/usr/bin:/bin", ':')) {
    fs::path program = fs::absolute(fs::path(folder) / name);
    if (is_executable_file(program)) return program;
  }
  return std::nullopt;
}

}  // namespace benched::os
