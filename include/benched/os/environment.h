#pragma once

#include <map>
#include <optional>
#include <string>

#include "benched/os/files.h"

/// Environment variables, and the search for programs in PATH.
namespace benched::os {

using Variables = std::map<std::string, std::string>;

Variables inherited_variables();

/// An empty variable counts as unset.
std::optional<std::string> variable(const std::string& name);

/// Looks a program up in PATH.
std::optional<fs::path> find_program(const std::string& name,
                                     const Variables& variables = inherited_variables());

}  // namespace benched::os
