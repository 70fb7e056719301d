// The library that benched preloads into both sides of a round. It makes them run the same passes
// with the same iterations, and take turns: after each pass, a side waits until the other has made
// it too. Two passes so close in time meet nearly the same noise, which then cancels in their
// ratio.
//
// It intercepts only three functions. `pthread_create` tells it of new threads. The other two tell
// it where a pass is: Google Benchmark broadcasts on its barrier before and after the timed loop,
// and destroys the barrier once the pass has been added up. The clocks and the allocator are left
// alone, and all times are Google Benchmark's own.
//
// The iterations are steered through the totals, before the pass is added to them. If a pass seems
// to have taken a negative time, Google Benchmark follows it with one of ten times its iterations.
// So writing a negative time, and a tenth of the iterations wanted next, orders a further pass.
//
// This assumes the layout of Google Benchmark's objects that library.cpp describes. If that is not
// found, nothing is written, and benched measures the program without this library.
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <cstring>

#include "../preload/loop.h"
#include "../preload/next.h"
#include "library.h"
#include "threads.h"
#include "usage.h"

namespace benched::turns {
namespace {

/// Added to a pass's time to make it negative. It is more than any pass takes, and small enough to
/// leave the sum exact to a picosecond.
constexpr double continuing_seconds = -1024;
constexpr int bits_for_passes = 12;

/// A side stops waiting if the other sits idle for this many times the length of a pass, and at
/// least this long. The other may be blocked on a lock that the waiting side holds.
constexpr double patience_factor = 20;
constexpr double least_patience_seconds = 2;
constexpr double longest_spin_seconds = 0.1;
/// Other threads count as helpers only if they run for more than this share of the loop's time.
constexpr double helper_share = 0.05;

Table* table = nullptr;
std::uint32_t side = 0;
const char* results_file = nullptr;
EndedBenchmarks ended_benchmarks;
void* volatile heap_padding = nullptr;

/// The benchmark that runs.
struct {
  std::uint32_t number = 0;
  /// What Google Benchmark will ask of each thread in the next pass.
  std::int64_t iterations = 1;
  /// `KeepRunningBatch` rounds that up to a multiple of this.
  std::int64_t batch = 1;
} benchmark;

/// The pass that runs.
struct Running {
  /// Null between passes.
  std::atomic<pthread_cond_t*> barrier = nullptr;
  Totals* totals = nullptr;
  int threads = 1;
  /// What was put into the totals.
  Totals steering;
  Pass pass;
  pid_t thread = 0;
  /// These three are as they stood when the loop began.
  double thread_seconds = 0;
  double helper_seconds = 0;
  double children_seconds = 0;
  std::atomic<bool> has_new_thread = false;
  /// When this side last got the turn.
  double resumed_at = 0;
} running;

Slot& slot() { return table->slots()[benchmark.number]; }
SideOfSlot& own() { return slot().sides[side]; }

void note_turns_stopped(std::uint32_t slot_number) {
  std::uint32_t never = UINT32_MAX;
  table->turns_stopped_at.compare_exchange_strong(never, slot_number);
}

/// `has_ended` is whether this side has made the last pass of its benchmark.
void await_turn(double patience_seconds, bool has_ended) {
  const std::uint32_t other = 1 - side;
  Position seen = table->positions[other];
  double seen_at = wall_seconds();
  double seen_work = process_seconds(table->processes[other]);
  while (table->is_together && !table->has_turn(side)) {
    table->await_advance(other, seen);
    const Position now = table->positions[other];
    if (now == seen && wall_seconds() - seen_at < patience_seconds) continue;
    const double work = process_seconds(table->processes[other]);
    if (now == seen && work - seen_work < helper_share * patience_seconds) {
      note_turns_stopped(benchmark.number + (has_ended && now == table->positions[side] ? 1 : 0));
      table->is_abandoned = true;
    }
    seen = now;
    seen_at = wall_seconds();
    seen_work = work;
  }
}

[[gnu::constructor]] void join_round() {
  const char* path = std::getenv(table_variable);
  const char* side_text = std::getenv(side_variable);
  results_file = std::getenv(results_variable);
  if (path == nullptr || side_text == nullptr || results_file == nullptr) return;
  const int file = open(path, O_RDWR | O_CLOEXEC);
  if (file < 0) return;
  void* memory =
      mmap(nullptr, lseek(file, 0, SEEK_END), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  if (memory == MAP_FAILED) return;
  table = static_cast<Table*>(memory);
  side = *side_text == '1' ? 1 : 0;
  // An edit moves what is on the heap as it moves code, so each round has another offset.
  heap_padding = std::malloc(table->heap_offset);
  if (!slot().starts_at_once && table->processes[side] == 0) await_turn(INFINITY, false);
  running.resumed_at = wall_seconds();
}

/// Whether this process is the benchmark: the first of its side to reach a timed loop. It then
/// drops this library, which is last in LD_PRELOAD, so that its children do not load it.
bool is_the_benchmark() {
  pid_t claimed = 0;
  if (!table->processes[side].compare_exchange_strong(claimed, getpid()))
    return claimed == getpid();
  if (char* preloads = std::getenv("LD_PRELOAD"); preloads != nullptr) {
    char* last = std::strrchr(preloads, ':');
    last = last != nullptr ? last : preloads;
    if (std::strstr(last, "/proc/") != nullptr) *last = '\0';
  }
  return true;
}

/// Returns false where the plan has no more benchmarks.
bool find_slot() {
  const int place = ended_benchmarks.count(results_file);
  for (; benchmark.number < table->slot_count; benchmark = {benchmark.number + 1}) {
    if (own().place == place) return true;
  }
  return false;
}

void set_cpu_affinity() {
  const Cpus cpus = std::span(table->cpus).first(table->cpu_count);
  const CpuAffinity cpu_affinity = slot().cpu_affinity;
  if (cpu_affinity == CpuAffinity::one_cpu && running.threads == 1) {
    hold_this_thread(cpus);
    return;
  }
  if (cpu_affinity == CpuAffinity::cpu_each || running.threads > 1 || own().has_helpers)
    wake_cpus();
  // The first call may start a pool, whose threads would inherit the one CPU.
  if (cpu_affinity == CpuAffinity::cpu_each && own().pass_count > 0)
    hold_all_threads(cpus, running.threads);
}

void begin_loop(pthread_cond_t* barrier) {
  Totals* totals = totals_before(barrier);
  if (totals == nullptr || !is_the_benchmark() || !find_slot()) return;
  running.totals = totals;
  running.threads = barrier_after(barrier).threads;
  running.steering = {};
  running.thread = gettid();
  set_cpu_affinity();
  running.has_new_thread = false;
  running.children_seconds = children_seconds();
  running.helper_seconds = helper_seconds().most;
  running.pass = {.threads = running.threads, .waits = -usage().waits};
  running.pass.loop_seconds = -wall_seconds();
  running.thread_seconds = thread_seconds();
  running.barrier = barrier;
  const std::uint32_t pass = own().pass_count;
  if (benched_loop_begins != nullptr)
    benched_loop_begins({benchmark.number, pass, slot().is_turn(pass), slot().is_turn(pass + 1)});
}

/// The iterations of the next pass of a search, or 0 to end it. The first call is cold, and gives
/// only an upper limit on an iteration's time, so it never ends a search.
std::int64_t searched_iterations(std::uint32_t pass, std::int64_t done) {
  double each = running.pass.loop_seconds / static_cast<double>(done);
  // The slower side sets the pace. Its reported times count too, since a manual time may be longer
  // than the loop.
  for (const SideOfSlot& one : slot().sides) {
    if (pass < 2 || one.pass_count < pass) continue;
    const auto& [iterations, real, cpu, manual] = one.passes[pass - 1].totals;
    each = std::max(each, std::max({real, cpu, manual}) / static_cast<double>(iterations));
  }
  const std::int64_t wanted = reachable_iterations(slot().searched_seconds / std::max(each, 1e-10));
  if ((pass > 0 && wanted <= 2 * done) || pass + 1 == most_passes) return 0;
  return slot().searches_tenfold ? std::min(wanted, pass == 0 ? 1 : 10 * done) : wanted;
}

/// The iterations that each thread should make in this pass.
std::int64_t expected_iterations() {
  return (benchmark.iterations + benchmark.batch - 1) / benchmark.batch * benchmark.batch;
}

void steer(std::uint32_t pass) {
  const std::int64_t done = expected_iterations();
  const std::size_t next_pass = std::min<std::size_t>(pass + 1, most_passes);
  if (std::uint32_t unplanned = pass + 1;
      slot().searched_seconds > 0 && slot().iterations[next_pass - 1] != 0 &&
      slot().searched_passes.compare_exchange_strong(unplanned, pass + 2))
    slot().iterations[next_pass] = searched_iterations(pass, done);
  if (const std::int64_t next = slot().iterations[next_pass]; next > 0 && !own().is_only_tenfold) {
    running.steering = {(next / 10 - done) * running.threads, continuing_seconds,
                        continuing_seconds, continuing_seconds};
  } else if (!slot().times_last_pass) {
    running.steering = {0, closing_seconds, closing_seconds, closing_seconds};
  }
  *running.totals = running.steering;
}

void end_loop() {
  if (benched_loop_ends != nullptr) benched_loop_ends();
  Pass& pass = running.pass;
  const double on_cpu = thread_seconds() - running.thread_seconds;
  pass.loop_seconds += wall_seconds();
  if (running.thread == gettid()) pass.absent_seconds = pass.loop_seconds - on_cpu;
  pass.waits += usage().waits;
  if (slot().cpu_affinity == CpuAffinity::cpu_each) release_threads();
  own().starts_helpers |= own().pass_count > 0 &&
                          (running.has_new_thread || children_seconds() > running.children_seconds);
  if (slot().iterations[0] != 0) steer(own().pass_count);
}

bool may_overlap_next_benchmark() {
  const std::uint32_t next = benchmark.number + 1;
  return next < table->slot_count && table->slots()[next].starts_at_once &&
         table->large_side == no_side;
}

void end_pass() {
  running.barrier = nullptr;
  const Totals& sum = *running.totals;
  const Totals& added = running.steering;
  Pass& pass = running.pass;
  const auto own_part = [](double total, double steering) {
    return steering == closing_seconds ? total : total - steering;
  };
  pass.totals = {sum.iterations - added.iterations, own_part(sum.real_seconds, added.real_seconds),
                 own_part(sum.cpu_seconds, added.cpu_seconds),
                 own_part(sum.manual_seconds, added.manual_seconds)};
  const double whole_seconds = wall_seconds() - running.resumed_at;
  pass.setup_seconds = whole_seconds - pass.loop_seconds;
  const std::uint32_t number = own().pass_count++;
  if (number < most_passes) own().passes[number] = pass;
  const std::int64_t done = pass.totals.iterations / running.threads;
  if (number == 0) benchmark.batch = std::max<std::int64_t>(done, 1);
  const bool is_planned = number > 0 && number < most_passes && slot().iterations[number] != 0;
  own().is_only_tenfold |=
      is_planned && done != expected_iterations() &&
      pass.totals.iterations == 10 * own().passes[number - 1].totals.iterations;
  benchmark.iterations = std::max<std::int64_t>(sum.iterations / running.threads * 10, 1);

  if (table->is_together && !own().has_restless_thread)
    own().has_restless_thread = !await_resting_threads(longest_spin_seconds);
  own().has_helpers |= running.threads > 1 || helper_seconds().least - running.helper_seconds >
                                                  helper_share * pass.loop_seconds;
  if (std::uint32_t nobody = no_side; table->is_together &&
                                      usage().peak_memory_bytes > table->memory_limit_bytes &&
                                      table->large_side.compare_exchange_strong(nobody, side))
    note_turns_stopped(benchmark.number);
  const bool is_last = added.real_seconds != continuing_seconds;
  constexpr Position last_pass = (1U << bits_for_passes) - 1;
  table->advance(side, benchmark.number << bits_for_passes | std::min(number + 1, last_pass));
  if (side == table->leader || !is_last || !may_overlap_next_benchmark())
    await_turn(std::max(least_patience_seconds, patience_factor * whole_seconds), is_last);
  running.resumed_at = wall_seconds();
  // The next benchmark's set-up may start threads, which would inherit the one CPU.
  if (is_last) release_threads();
}

/// The real function. Before glibc 2.36, `dlsym` gives an old version with another layout of
/// `pthread_cond_t`, so the version is named.
auto* next_function(const char* name) {
  void* versioned = dlvsym(RTLD_NEXT, name, "GLIBC_2.3.2");
  return reinterpret_cast<int (*)(pthread_cond_t*)>(versioned != nullptr ? versioned
                                                                         : dlsym(RTLD_NEXT, name));
}

using preload::keeping_errno;

}  // namespace
}  // namespace benched::turns

#pragma GCC visibility push(default)
extern "C" {

int pthread_cond_broadcast(pthread_cond_t* condition) noexcept {
  using namespace benched::turns;
  static decltype(next_function("")) real = nullptr;
  if (real == nullptr) real = next_function("pthread_cond_broadcast");
  const pthread_cond_t* barrier = running.barrier.load(std::memory_order_relaxed);
  if (barrier == nullptr && table != nullptr) {
    keeping_errno([condition] { begin_loop(condition); });
  } else if (barrier == condition && barrier_after(condition).meetings == 2) {
    keeping_errno(end_loop);
  }
  return real(condition);
}

int pthread_cond_destroy(pthread_cond_t* condition) noexcept {
  using namespace benched::turns;
  static decltype(next_function("")) real = nullptr;
  if (real == nullptr) real = next_function("pthread_cond_destroy");
  if (condition == running.barrier.load(std::memory_order_relaxed)) keeping_errno(end_pass);
  return real(condition);
}

int pthread_create(pthread_t* thread, const pthread_attr_t* settings, void* (*function)(void*),
                   void* argument) noexcept {
  static decltype(pthread_create)* real = nullptr;
  benched::turns::running.has_new_thread.store(true, std::memory_order_relaxed);
  return benched::preload::next(real, "pthread_create")(thread, settings, function, argument);
}
}
#pragma GCC visibility pop
