// Follows Google Benchmark through each pass over a timed loop, by the calls that every release and
// build of it makes: it meets its threads at a barrier before and after the loop, and reads the CPU
// clock whenever its timer starts or stops.
//
// It also decides how many iterations the library runs, by what it lets the clocks say. A benchmark
// gets a pass to warm up, a short pass and a longer one, whose difference benched takes. The longer
// one has twice the iterations, or ten times as many as often as benched says.
#include <pthread.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <utility>

#include "probe.h"

namespace benched::probe {
namespace {

/// What follows the condition variable in the library's barrier.
struct Barrier {
  int threads;
  int meetings;
  int waiting;
};

struct Pass {
  /// Null between passes.
  const pthread_cond_t* barrier = nullptr;
  /// The size of the results file, which tells benched whose pass it is.
  long long position = -1;
  /// Within its benchmark.
  int number = 0;
  /// What the other threads of the process had used when it began.
  std::int64_t others_nanoseconds = 0;
  /// The same for its ended children, and how often it had waited.
  long children_faults = 0;
  long waits = 0;
  bool is_counted = false;
  /// Whether the library is to go on to another, and the CPU time that makes it do so.
  bool goes_on = false;
  long nanoseconds = 0;
  int timer_starts = 0;
};

/// Against benched's minimum time of 10 ns, this makes the library double its iterations. No time
/// at all makes it take ten times as many.
constexpr long doubling_nanoseconds = 7;
constexpr time_t ages = 100'000'000;

Pass pass;
/// Where the library reads the CPU clock, which tells its readings from a benchmark's own. They
/// differ only where that function was inlined.
const void* first_reader = nullptr;
const void* last_reader = nullptr;

struct Timer {
  /// The readings that are still to be bent, in the thread that began the pass.
  bool bends_wall_clock = false;
  bool bends_cpu_clock = false;
  bool is_running = false;
  /// The library reads the wall clock, and then at once the CPU clock.
  bool has_read_wall_clock = false;
};
[[gnu::tls_model("initial-exec")]] thread_local Timer timer;

/// How often the simulation has started or stopped. Either turns counting on in every thread.
int switches = 0;
[[gnu::tls_model("initial-exec")]] thread_local int switches_seen = 0;

[[gnu::always_inline]] inline void set_counting(bool is_wanted) {
  if (std::exchange(switches_seen, switches) != switches) is_counting = true;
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

bool is_first_meeting(const pthread_cond_t* condition) {
  constexpr std::uintptr_t page = 4096;
  const auto end = reinterpret_cast<std::uintptr_t>(condition + 1);
  Barrier barrier{};
  // The next page may not be there, unless this is the library's barrier, which is on the heap.
  if ((end - 1) / page != (end + sizeof(barrier) - 1) / page && !sees_allocations()) return false;
  std::memcpy(&barrier, condition + 1, sizeof(barrier));
  return barrier.threads > 0 && barrier.threads <= 4096 && barrier.meetings == 1 &&
         barrier.waiting == 0;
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

void begin_pass(const pthread_cond_t* barrier) {
  struct stat results{};
  if (results_file() == nullptr || ask(Request::is_valgrind) == 0 ||
      stat(results_file(), &results) != 0)
    return;
  wait_for_ending_threads();
  const std::int64_t own = nanoseconds_of(CLOCK_THREAD_CPUTIME_ID);
  pass = {barrier, results.st_size, results.st_size == pass.position ? pass.number + 1 : 0,
          nanoseconds_of(CLOCK_PROCESS_CPUTIME_ID) - own};
  const auto tenfolds = static_cast<int>(setting("BENCHED_PROBE_TENFOLDS"));
  const int last = setting("BENCHED_PROBE_PASSES") == 1 ? 1 : std::max(tenfolds, 1) + 1;
  pass.is_counted = pass.number == 1 || pass.number == last;
  pass.goes_on = pass.number > 0 && pass.number < last;
  pass.nanoseconds = tenfolds == 0 ? doubling_nanoseconds : 0;
  timer = {true, true};
  // Only from here, so that set-up runs fast and each pass starts with empty caches.
  if (pass.is_counted) set_simulating(true);
  pass.children_faults = usage_of(RUSAGE_CHILDREN).ru_minflt;
  pass.waits = usage_of(RUSAGE_SELF).ru_nvcsw;
  set_counting(false);
  take_allocations();
  ask(Request::zero_counts);
}

void end_pass() {
  set_counting(false);
  const bool has_threads = has_other_threads_run(pass.others_nanoseconds);
  std::array<char, 64> label{};
  const bool has_children = usage_of(RUSAGE_CHILDREN).ru_minflt != pass.children_faults;
  const bool has_other_costs =
      pass.timer_starts > 1 || usage_of(RUSAGE_SELF).ru_nvcsw != pass.waits;
  std::snprintf(label.data(), label.size(), "pass %lld %d %d %d", pass.position,
                has_threads ? 1 : 0, has_children ? 1 : 0, has_other_costs ? 1 : 0);
  if (pass.is_counted) dump_counts(label.data());
  // Callgrind knows only the calls that it has seen, so a profile needs them from further out.
  set_simulating((pass.number == 0 || pass.goes_on) && setting("BENCHED_PROBE_CALLERS") != 0);
  pass.barrier = nullptr;
  // The next pass then gets the same data, wherever it stands in the suite.
  std::srand(1);  // NOLINT(bugprone-random-generator-seed)
  renew_heap();
}

/// Only the first reading of a pass is moved: into the past, to end the benchmark, or into the
/// future, to go on.
[[gnu::always_inline]] inline void read_cpu_clock(timespec& time, const void* reader) {
  if (!std::exchange(timer.has_read_wall_clock, false)) return;
  if (timer.bends_cpu_clock) first_reader = reader;
  if (pass.number == 0) last_reader = reader;
  if (pass.number > 0 && first_reader == last_reader && reader != first_reader) return;
  timer.is_running = !timer.is_running;
  if (timer.is_running) ++pass.timer_starts;
  if (pass.goes_on) {
    time = {0, timer.bends_cpu_clock ? 0 : pass.nanoseconds};
  } else if (timer.bends_cpu_clock) {
    time.tv_sec -= ages;
  }
  timer.bends_cpu_clock = false;
}

}  // namespace
}  // namespace benched::probe

#pragma GCC visibility push(default)
extern "C" {

int pthread_cond_broadcast(pthread_cond_t* condition) noexcept {
  using namespace benched::probe;
  static decltype(pthread_cond_broadcast)* real = nullptr;
  // Before glibc 2.36, the plain name gives the function for another layout.
  if (real == nullptr)
    real = reinterpret_cast<decltype(real)>(
        dlvsym(RTLD_NEXT, "pthread_cond_broadcast", "GLIBC_2.3.2"));
  if (condition == pass.barrier) {
    end_pass();
  } else if (pass.barrier == nullptr && is_first_meeting(condition)) {
    begin_pass(condition);
  }
  return next(real, "pthread_cond_broadcast")(condition);
}

int clock_gettime(clockid_t clock, timespec* time) noexcept {
  using namespace benched::probe;
  static decltype(clock_gettime)* real = nullptr;
  const int result = next(real, "clock_gettime")(clock, time);
  if (pass.barrier == nullptr || result != 0) return result;
  if (clock == CLOCK_THREAD_CPUTIME_ID || clock == CLOCK_PROCESS_CPUTIME_ID) {
    // Which pass it is must make no difference to what is counted.
    const bool was_counting = is_counting;
    const bool was_running = timer.is_running;
    set_counting(false);
    read_cpu_clock(*time, __builtin_return_address(0));
    set_counting(timer.is_running != was_running ? timer.is_running : was_counting);
  } else {
    timer.has_read_wall_clock = true;
    if (std::exchange(timer.bends_wall_clock, false)) time->tv_sec += pass.goes_on ? ages : -ages;
  }
  return result;
}
}
#pragma GCC visibility pop
