#pragma once

#include <cstddef>
#include <optional>

/// Whether output goes to a terminal, how wide that is, and whether it takes colour.
namespace benched::os {

/// What the other end of an output stream can show.
struct Terminal {
  /// Whether a line can be redrawn.
  bool interactive = false;
  bool colour = false;
  /// None for a file or a pipe, unless COLUMNS is set.
  std::optional<std::size_t> columns;
};

Terminal describe_terminal(int descriptor);

}  // namespace benched::os
