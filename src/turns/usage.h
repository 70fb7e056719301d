#pragma once

#include <cstdint>

/// What the preloaded library asks the kernel of its own process.
namespace benched::turns {

/// A program may have clocks of its own, so these go to the kernel directly.
double wall_seconds();
double thread_seconds();

struct Bounds {
  double least = 0;
  double most = 0;
};

/// Of the other threads, living or ended, and of the children that were waited for.
/// It takes two clocks, which cannot be read at once.
Bounds helper_seconds();

struct Usage {
  std::int64_t waits = 0;
  std::int64_t peak_memory_bytes = 0;
};
Usage usage();

/// A pool of threads may spin for a while after its work, which would take a CPU from the other
/// side. Returns false if one still runs after that many seconds.
bool await_resting_threads(double seconds);

/// Runs this thread on each of its CPUs for a moment. A kernel leaves a CPU that sleeps deeply
/// alone at first, so that threads would share one, and not contend as they do in a long run.
void wake_cpus();

/// Keeps this thread to that CPU, or for -1 gives it back those that it had.
void keep_to_cpu(int cpu);

}  // namespace benched::turns
