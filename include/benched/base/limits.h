#pragma once

#include <cstddef>

#include "benched/base/error.h"

/// The largest inputs that benched reads. Anything over them is refused at once.
namespace benched {

/// For one input, after decompression.
inline constexpr std::size_t input_limit = std::size_t{512} << 20;
inline constexpr int nesting_limit = 128;

inline void check_size(std::size_t bytes) {
  if (bytes > input_limit)
    throw input_error("it holds more than the limit of 512 MiB for one input");
}

inline void check_depth(std::ptrdiff_t levels) {
  if (levels > nesting_limit)
    throw input_error("it is nested deeper than the limit of {} levels", nesting_limit);
}

}  // namespace benched
