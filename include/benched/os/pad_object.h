#pragma once

#include <string>

#include "benched/os/paths.h"

/// Makes an object file that only takes up room, to move what the linker puts after it.
namespace benched::os {

/// A CPU fetches code and data in aligned blocks of this size, or of a multiple of it.
inline constexpr std::size_t fetch_block = 64;

/// The part of an address that the linker decides and that matters to a first-level cache: a page,
/// up to 16 KiB. The rest changes with each process.
std::size_t placement_span();

/// Turns a random number into the offset of a block within that span.
inline std::size_t block_offset(std::size_t random) {
  return random % placement_span() / fetch_block * fetch_block;
}

/// Each is counted from the start of a span, so what follows lies there whatever came before.
struct Padding {
  std::size_t code = 0;
  std::size_t data = 0;
};

/// Its bytes, for the same architecture as `program`. The linker keeps it even where it drops
/// unused sections.
std::string pad_object(const fs::path& program, const Padding& padding);

}  // namespace benched::os
