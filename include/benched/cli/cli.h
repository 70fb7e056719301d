#pragma once

#include <ostream>

#include "benched/base/text.h"

/// The entry point of the command line, apart from `main` so that tests can call it.
namespace benched::cli {

/// The whole program. `arguments` has the program's name first. Returns the exit code.
int run(const Strings& arguments, std::ostream& out, std::ostream& err);

}  // namespace benched::cli
