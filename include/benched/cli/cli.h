#pragma once

#include <ostream>

#include "benched/base/text.h"

namespace benched::cli {

/// The whole program. `arguments` has the program's name first. Returns the exit code.
int run(const Strings& arguments, std::ostream& out, std::ostream& err);

}  // namespace benched::cli
