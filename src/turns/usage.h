#pragma once

#include <sys/types.h>

#include <cstdint>

/// What the preloaded library asks the kernel of its own process.
namespace benched::turns {

/// A program may have clocks of its own, so these go to the kernel directly.
double wall_seconds();
double thread_seconds();
double process_seconds(pid_t process);
/// The CPU time of the children that were waited for.
double children_seconds();

struct Bounds {
  double least = 0;
  double most = 0;
};

/// The CPU time of the other threads, living or ended, and of the children that were waited for. It
/// is the difference of two clocks that cannot be read at once, so only bounds are known.
Bounds helper_seconds();

struct Usage {
  std::int64_t waits = 0;
  std::int64_t peak_memory_bytes = 0;
};
Usage usage();

}  // namespace benched::turns
