#pragma once

#include <cstdint>
#include <span>

/// Where the threads of the preloaded library's own process run.
namespace benched::turns {

/// The CPUs of a round, in the order in which threads get them.
using Cpus = std::span<const std::int16_t>;

/// A pool of threads may spin for a while after its work, which would take a CPU from the other
/// side. Returns false if one still runs after that many seconds.
bool await_resting_threads(double seconds);

/// Runs this thread on each of its CPUs for a moment. The kernel at first avoids a CPU that sleeps
/// deeply, so threads would share one, and would not contend as they do in a long run.
void wake_cpus();

void hold_this_thread(Cpus cpus);

/// Gives each thread a CPU of its own, since a busy kernel often leaves two on one CPU for a whole
/// pass. With more threads than CPUs, this is done only if all are `benchmark_threads`, which have
/// equal work.
void hold_all_threads(Cpus cpus, int benchmark_threads);

/// Gives the threads that are held their CPUs back.
void release_threads();

}  // namespace benched::turns
