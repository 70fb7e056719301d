// Has Callgrind count the passes that benched has planned, each while its timer runs.
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <utility>

#include "../preload/loop.h"
#include "probe.h"

namespace benched::probe {
namespace {

struct Pass {
  bool is_running = false;
  preload::Loop loop;
  /// The CPU time that the process's other threads had used when the pass began.
  std::int64_t others_nanoseconds = 0;
  /// The page faults of its ended children, and how often it had waited, at the same moment.
  long children_faults = 0;
  long waits = 0;
} pass;

[[gnu::tls_model("initial-exec")]] thread_local preload::Timer timer;

/// How often the simulation has started or stopped. Either turns counting on in every thread.
int switches = 0;
[[gnu::tls_model("initial-exec")]] thread_local int switches_seen = 0;

[[gnu::always_inline]] inline void notice_switches() {
  if (std::exchange(switches_seen, switches) != switches) is_counting = true;
}

[[gnu::always_inline]] inline void set_counting(bool is_wanted) {
  notice_switches();
  if (is_counting != is_wanted) toggle_counting();
  is_counting = is_wanted;
}

void set_simulating(bool is_wanted) {
  if ((switches % 2 == 1) == is_wanted) return;
  ask(is_wanted ? Request::start_simulating : Request::stop_simulating);
  ++switches;
  // Callgrind zeroes a switch's own cost only once it has gone both ways.
  for (const bool is_on : {false, true, false}) set_counting(is_on);
}

rusage usage_of(decltype(RUSAGE_SELF) who) {
  rusage usage{};
  getrusage(who, &usage);
  return usage;
}

/// A thread that was joined may still use the CPU on its way out, and pass for a helper.
void wait_for_ending_threads() {
  constexpr nlink_t links_with_one_thread = 3;
  struct stat threads{};
  for (int tries = 0; tries < 50 && stat("/proc/self/task", &threads) == 0 &&
                      threads.st_nlink > links_with_one_thread;
       ++tries)
    usleep(1000);
}

}  // namespace
}  // namespace benched::probe

using namespace benched::probe;
using benched::preload::Timer;

void benched_loop_begins(const benched::preload::Loop& loop) {
  Timer::begin(loop);
  if (loop.is_turn) wait_for_ending_threads();
  const std::int64_t own = nanoseconds_of(CLOCK_THREAD_CPUTIME_ID);
  pass = {true, loop, nanoseconds_of(CLOCK_PROCESS_CPUTIME_ID) - own};
  // Simulate only from here, so that set-up runs fast and each pass starts with empty caches.
  if (loop.is_turn) set_simulating(true);
  pass.children_faults = usage_of(RUSAGE_CHILDREN).ru_minflt;
  pass.waits = usage_of(RUSAGE_SELF).ru_nvcsw;
  set_counting(false);
  take_allocations();
  ask(Request::zero_counts);
}

void benched_loop_ends() {
  set_counting(false);
  const bool has_threads = has_other_threads_run(pass.others_nanoseconds);
  const bool has_children = usage_of(RUSAGE_CHILDREN).ru_minflt != pass.children_faults;
  const bool has_other_costs = timer.switches() > 2 || usage_of(RUSAGE_SELF).ru_nvcsw != pass.waits;
  std::array<char, 64> label{};
  std::snprintf(label.data(), label.size(), "pass %u %u %d %d %d", pass.loop.benchmark,
                pass.loop.pass, has_threads ? 1 : 0, has_children ? 1 : 0, has_other_costs ? 1 : 0);
  if (pass.loop.is_turn) dump_counts(label.data());
  set_simulating(false);
  // Callgrind knows only the calls that it has seen. A profile needs the loop's callers, so the
  // simulation must start before the next pass is entered.
  if (pass.loop.is_next_a_turn && setting("BENCHED_PROBE_CALLERS") != 0) {
    set_simulating(true);
    // A new thread takes over the state of one that has ended, and expects to be counting.
    set_counting(true);
  }
  pass.is_running = false;
  // The next pass then gets the same data, wherever it stands in the suite.
  std::srand(1);  // NOLINT(bugprone-random-generator-seed)
  renew_heap();
}

extern "C" [[gnu::visibility("default")]] int clock_gettime(clockid_t clock,
                                                            timespec* time) noexcept {
  static decltype(clock_gettime)* real = nullptr;
  const int result = next(real, "clock_gettime")(clock, time);
  if (!pass.is_running || result != 0) return result;
  if (!Timer::is_cpu_clock(clock)) {
    timer.read_wall_clock();
    return result;
  }
  // Stop counting while the timer is looked at, since that takes other steps in the first pass.
  notice_switches();
  const bool was_counting = is_counting;
  set_counting(false);
  const bool has_switched = timer.read_cpu_clock(__builtin_return_address(0));
  set_counting(has_switched ? timer.is_running() : was_counting);
  return result;
}
