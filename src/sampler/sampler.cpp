// Each thread has a timer that interrupts it at even steps of wall time, from a random start, and
// the handler writes down its stack. So a function gets as many ticks as it takes time, whether it
// runs or waits. The kernel's timers of CPU time would tick only a few hundred times a second.
//
// A thread that cannot be interrupted gets its signal late, and the sample then stands for all the
// ticks that it missed. The thread's CPU clock tells how much of that it was running. The rest is
// waiting if it gave up the CPU itself, and is left out if another process took it.
#include "sampler.h"

#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "../preload/next.h"

namespace benched::sampling {
namespace {

/// Programs hardly use this signal, and it is ignored by default, so a tick left over after `exec`
/// kills nothing.
constexpr int tick_signal = SIGURG;
constexpr std::int64_t usual_period = 97'000;
constexpr std::int64_t second = 1'000'000'000;

/// All times here are in nanoseconds.
struct Usage {
  std::int64_t wall = 0;
  std::int64_t cpu = 0;
  long waits = 0;
};

/// The part of a thread's state that other threads need.
struct ThreadEntry {
  std::atomic<bool> is_taken;
  std::atomic<bool> has_timer;
  int timer = 0;
  void* (*function)(void*) = nullptr;
  void* argument = nullptr;
};

struct Thread {
  ThreadEntry* thread_entry = nullptr;
  preload::Timer timer;
  /// The loop that `last` is from.
  unsigned loop_number = 0;
  /// The thread's usage when its timer was last set, and the delay that it was set to.
  Usage last;
  std::int64_t delay = 0;
  /// The least by which a tick was late, which is what it costs to deliver one.
  std::int64_t overhead = usual_period;
  /// The stack at which the thread started the benchmark's timer. These frames are left out of
  /// samples.
  Stack origin;
  volatile bool is_taking_origin = false;
  volatile bool was_in_waiting_call = false;
};

// These are in use before any constructor has run.
constinit std::array<ThreadEntry, 1024> thread_entries;
std::atomic<int> thread_count;
int cpu_count = 1;
pthread_key_t thread_entry_key;
[[gnu::tls_model("initial-exec")]] constinit thread_local Thread self;

preload::Loop loop;
std::atomic<unsigned> loop_number;
std::atomic<bool> is_sampling;
std::atomic<int> running_timers;

std::int64_t nanoseconds_of(clockid_t clock) {
  timespec time{};
  syscall(SYS_clock_gettime, clock, &time);
  return time.tv_sec * second + time.tv_nsec;
}

Usage usage() {
  rusage own{};
  getrusage(RUSAGE_THREAD, &own);
  return {nanoseconds_of(CLOCK_MONOTONIC), nanoseconds_of(CLOCK_THREAD_CPUTIME_ID), own.ru_nvcsw};
}

/// The time between ticks. It grows when there are more threads than CPUs, since most would be
/// woken for nothing, and as the log fills.
std::int64_t period() {
  constexpr std::uint64_t doublings = 16;
  return usual_period * std::max(thread_count / cpu_count, 1)
         << std::min(doublings * shared_log->used / Log::capacity, doublings);
}

/// A delay of 0 stops the timer.
void set_timer(const ThreadEntry& thread_entry, std::int64_t delay) {
  const itimerspec time{.it_value = {delay / second, delay % second}};
  if (thread_entry.has_timer) syscall(SYS_timer_settime, thread_entry.timer, 0, &time, nullptr);
}

void await_tick(std::int64_t delay) {
  self.last = usage();
  set_timer(*self.thread_entry, self.delay = delay);
}

void start_ticks() {
  if (self.thread_entry == nullptr || !is_sampling) return;
  self.loop_number = loop_number;
  constexpr std::uint64_t scrambler = 0x9E3779B97F4A7C15;
  const std::uint64_t random = nanoseconds_of(CLOCK_MONOTONIC) * scrambler >> 32U;
  await_tick(1 + static_cast<std::int64_t>(random) % period());
}

/// Whether the signal has woken it from a system call, which will be made again or has failed.
bool was_in_system_call(const mcontext_t& registers) {
#ifdef __x86_64__
  const std::array<unsigned char, 2> call{0x0F, 0x05};
  const auto address = registers.gregs[REG_RIP];
  const bool has_failed = registers.gregs[REG_RAX] == -EINTR;
#else
  const std::array<unsigned char, 4> call{0x01, 0x00, 0x00, 0xD4};
  const auto address = registers.pc;
  const bool has_failed = static_cast<std::int64_t>(registers.regs[0]) == -EINTR;
#endif
  const auto* next = reinterpret_cast<const char*>(address);  // NOLINT(performance-no-int-to-ptr)
  return std::memcmp(next - (has_failed ? call.size() : 0), call.data(), call.size()) == 0;
}

Weight weight_of(const Usage& now, std::int64_t late, std::int64_t step, bool was_blocked) {
  const std::int64_t all = (late / step + 1) * step;
  const std::int64_t absent =
      std::clamp<std::int64_t>(now.wall - self.last.wall - (now.cpu - self.last.cpu), 0, all);
  const auto seconds = [](std::int64_t time) { return static_cast<double>(time) / second; };
  if (now.waits == self.last.waits) return {seconds(all - absent), 0};
  const std::int64_t waiting = was_blocked ? all : std::min(absent, all - step);
  return {seconds(all - waiting), seconds(waiting)};
}

void take_sample(Weight weight) {
  const bool is_helper = shared_log->is_whole ? gettid() != getpid() : self.timer.switches() == 0;
  const bool is_timed =
      shared_log->is_whole || (is_helper ? running_timers > 0 : self.timer.is_running());
  // A helper that waits is idle, and adds nothing to the benchmark's time.
  if (is_helper) weight.waiting = 0;
  if (!is_timed || self.is_taking_origin || weight.running + weight.waiting == 0) return;
  Stack stack;
  take_stack(stack, true);
  for (std::size_t outer = is_helper ? 0 : self.origin.depth;
       outer > 0 && stack.depth > 1 &&
       stack.addresses[stack.depth - 1] == self.origin.addresses[outer - 1];
       --outer)
    --stack.depth;
  log_sample(is_helper ? Kind::helper_sample : Kind::sample, loop, weight,
             std::span(stack.addresses).first(stack.depth));
}

void tick(const mcontext_t& registers) {
  if (self.thread_entry == nullptr || !is_sampling) return;
  if (self.loop_number != loop_number) {
    start_ticks();
    return;
  }
  const Usage now = usage();
  std::int64_t late = now.wall - self.last.wall - self.delay;
  // This tick is stale: the timer has been set again since it was sent.
  if (late < 0) return;
  self.overhead = std::min(self.overhead, late);
  late -= self.overhead;
  const std::int64_t step = period();
  const bool was_blocked =
      now.waits != self.last.waits && (self.was_in_waiting_call || was_in_system_call(registers));
  take_sample(weight_of(now, late, step, was_blocked));
  await_tick(step - late % step);
}

void on_signal(int /*signal*/, siginfo_t* /*facts*/, void* context) {
  preload::keeping_errno([context] { tick(static_cast<ucontext_t*>(context)->uc_mcontext); });
}

ThreadEntry* take_thread_entry() {
  auto* const found = std::ranges::find_if(thread_entries, [](ThreadEntry& thread_entry) {
    return !thread_entry.is_taken.exchange(true);
  });
  return found != thread_entries.end() ? found : nullptr;
}

void start_sampling_thread(ThreadEntry* thread_entry) {
  sigevent event{.sigev_signo = tick_signal, .sigev_notify = SIGEV_THREAD_ID};
  event._sigev_un._tid = gettid();
  thread_entry->has_timer =
      syscall(SYS_timer_create, CLOCK_MONOTONIC, &event, &thread_entry->timer) == 0;
  ++thread_count;
  pthread_setspecific(thread_entry_key, self.thread_entry = thread_entry);
  // A pool's threads often start with all signals blocked.
  sigset_t tick{};
  sigaddset(&tick, tick_signal);
  pthread_sigmask(SIG_UNBLOCK, &tick, nullptr);
  start_ticks();
}

void stop_sampling_thread(void* /*thread_entry*/) {
  ThreadEntry* thread_entry = self.thread_entry;
  self.thread_entry = nullptr;
  if (thread_entry->has_timer.exchange(false)) syscall(SYS_timer_delete, thread_entry->timer);
  --thread_count;
  thread_entry->is_taken = false;
}

/// A child has none of its parent's timers or other threads.
void restart_in_child() {
  for (ThreadEntry& thread_entry : thread_entries)
    thread_entry.is_taken = thread_entry.has_timer = false;
  thread_count = 0;
  is_sampling = shared_log->is_whole;
  start_sampling_thread(take_thread_entry());
}

/// Another library's constructor may start a thread before this one's has run.
bool is_ready() {
  static bool has_tried = false;
  if (has_tried) return shared_log != nullptr;
  has_tried = true;
  if (!open_log()) return false;
  cpu_set_t cpus{};
  sched_getaffinity(0, sizeof cpus, &cpus);
  cpu_count = std::max(CPU_COUNT(&cpus), 1);
  struct sigaction action{};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  sigaction(tick_signal, &action, nullptr);
  guard_stacks();
  pthread_key_create(&thread_entry_key, stop_sampling_thread);
  pthread_atfork(nullptr, nullptr, restart_in_child);
  if (shared_log->is_whole) log_modules();
  is_sampling = shared_log->is_whole;
  start_sampling_thread(take_thread_entry());
  return true;
}

[[gnu::constructor]] void begin_process() { is_ready(); }

[[gnu::destructor]] void end_process() {
  if (shared_log != nullptr && shared_log->is_whole) log_modules();
}

void* start_thread(void* taken) {
  auto* thread_entry = static_cast<ThreadEntry*>(taken);
  start_sampling_thread(thread_entry);
  return thread_entry->function(thread_entry->argument);
}

}  // namespace

void adopt_thread(void* (*&function)(void*), void*& argument) {
  ThreadEntry* thread_entry = is_ready() ? take_thread_entry() : nullptr;
  if (thread_entry == nullptr) return;
  thread_entry->function = function;
  thread_entry->argument = argument;
  function = start_thread;
  argument = thread_entry;
}

void note_clock(clockid_t clock, const void* reader) {
  if (!preload::Timer::is_cpu_clock(clock)) {
    self.timer.read_wall_clock();
    return;
  }
  if (shared_log == nullptr || shared_log->is_whole || !self.timer.read_cpu_clock(reader)) return;
  running_timers += self.timer.is_running() ? 1 : -1;
  if (self.timer.switches() > 1 || !is_sampling) return;
  self.is_taking_origin = true;
  take_stack(self.origin, false);
  start_ticks();
  self.is_taking_origin = false;
}

Uninterrupted::Uninterrupted() {
  if (shared_log == nullptr) return;
  sigset_t tick{};
  sigset_t before{};
  sigaddset(&tick, tick_signal);
  pthread_sigmask(SIG_BLOCK, &tick, &before);
  has_blocked_ = sigismember(&before, tick_signal) == 0;
}

Uninterrupted::~Uninterrupted() {
  if (!has_blocked_) return;
  sigset_t tick{};
  sigaddset(&tick, tick_signal);
  // A tick that fell due meanwhile arrives here.
  self.was_in_waiting_call = true;
  pthread_sigmask(SIG_UNBLOCK, &tick, nullptr);
  self.was_in_waiting_call = false;
}

}  // namespace benched::sampling

using namespace benched::sampling;

void benched_loop_begins(const benched::preload::Loop& next) {
  benched::preload::Timer::begin(next);
  if (shared_log == nullptr || !next.is_turn) return;
  loop = next;
  running_timers = 0;
  ++loop_number;
  is_sampling = true;
  // Each thread starts its own ticks when this reaches it.
  for (const ThreadEntry& thread_entry : thread_entries) set_timer(thread_entry, 1);
}

void benched_loop_ends() {
  if (!is_sampling.exchange(false)) return;
  for (const ThreadEntry& thread_entry : thread_entries) set_timer(thread_entry, 0);
  log_modules();
}
