#pragma once

#include <string>

#include "benched/os/paths.h"

/// Makes an object file that only takes up room, to move what the linker puts after it.
namespace benched::os {

/// Each is counted from the start of a page, so what follows lies there whatever came before.
struct Padding {
  std::size_t code = 0;
  std::size_t data = 0;
};

/// Its bytes, for the same architecture as `program`. The linker keeps it even where it drops
/// unused sections.
std::string pad_object(const fs::path& program, const Padding& padding);

}  // namespace benched::os
