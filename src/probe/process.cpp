// Starts and ends the process.
#include <alloca.h>
#include <gnu/libc-version.h>
#include <pthread.h>
#include <sys/auxv.h>
#include <sys/personality.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <ctime>

#include "probe.h"

namespace benched::probe {
namespace {

using Main = int(int, char**, char**);
Main* real_main = nullptr;
time_t seconds_ahead = 0;
/// A process with another id is a child of vfork, whose counts are still its parent's.
pid_t counted_process = 0;

/// The instruction set that Valgrind presents. The C library picks its string and math functions by
/// it.
const char* instruction_set() {
#ifdef __x86_64__
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx2")) return "x86-64 AVX2";
  return __builtin_cpu_supports("avx") ? "x86-64 AVX" : "x86-64";
#else
  return (getauxval(AT_HWCAP) & HWCAP_ATOMICS) != 0 ? "aarch64 LSE" : "aarch64";
#endif
}

/// The environment's size would otherwise decide how everything on the stack is aligned.
int main_on_aligned_stack(int count, char** arguments, char** variables) {
  constexpr std::uintptr_t page = 4096;
  const auto top = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  const void* padding = alloca(top % (16 * page) + variation() * page);
  if (ask(Request::is_valgrind) != 0) {
    if (is_whole_process_counted()) toggle_counting();
    inspect_operator_new();
    if (is_whole_process_counted()) toggle_counting();
  }
  const int code = real_main(count, arguments, variables);
  asm volatile("" : : "r"(padding) : "memory");
  return code;
}

[[gnu::constructor]] void begin_process() {
  if (ask(Request::is_valgrind) == 0) return;
  seconds_ahead = 2 * static_cast<time_t>(variation());
  // Google Benchmark would start itself again to do this.
  if (!is_whole_process_counted()) personality(personality(~0U) | ADDR_NO_RANDOMIZE);
  counted_process = getpid();
  pthread_atfork(nullptr, nullptr, [] {
    counted_process = getpid();
    take_allocations();
    ask(Request::zero_counts);
  });
}

[[gnu::destructor]] void end_process() { dump_process(); }

}  // namespace

std::uintptr_t setting(const char* name) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::strtoul(text, nullptr, 10) : 0;
}

std::int64_t nanoseconds_of(clockid_t clock) {
  timespec time{};
  syscall(SYS_clock_gettime, clock, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

bool has_other_threads_run(std::int64_t nanoseconds) {
  // Read in this order, the time between the two readings can only make the answer no.
  const std::int64_t all = nanoseconds_of(CLOCK_PROCESS_CPUTIME_ID);
  return all - nanoseconds_of(CLOCK_THREAD_CPUTIME_ID) > nanoseconds;
}

bool dump_process() {
  if (!is_whole_process_counted() || counted_process != getpid()) return false;
  dump_counts(has_other_threads_run(0) ? "process 0 0 1" : "process 0 0 0");
  return true;
}

void dump_counts(const char* label) {
  if (is_counting) toggle_counting();
  is_counting = false;
  const Allocations made = take_allocations();
  std::array<char, 256> text{};
  std::snprintf(text.data(), text.size(), "benched;%s;%d %" PRIu64 " %" PRIu64 ";%s, glibc %s",
                label, sees_allocations() ? 1 : 0, made.calls, made.bytes, instruction_set(),
                gnu_get_libc_version());
  ask(Request::dump_counts, text.data());
}

}  // namespace benched::probe

#pragma GCC visibility push(default)
extern "C" {

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
int __libc_start_main(benched::probe::Main* main, int count, char** arguments, void* init,
                      void* fini, void* loader_fini, void* stack_end) {
  using namespace benched::probe;
  static decltype(__libc_start_main)* real = nullptr;
  real_main = main;
  return next(real, "__libc_start_main")(main_on_aligned_stack, count, arguments, init, fini,
                                         loader_fini, stack_end);
}

/// Shells end this way, without destructors.
void _exit(int code) {
  benched::probe::dump_process();
  while (true) syscall(SYS_exit_group, code);
}

/// Shifts the time by the variation, so that two processes that start within a second do not take
/// the same seed from it.
time_t time(time_t* copy) noexcept {
  using namespace benched::probe;
  static decltype(time)* real = nullptr;
  const time_t seconds = next(real, "time")(nullptr) + seconds_ahead;
  if (copy != nullptr) *copy = seconds;
  return seconds;
}
}
#pragma GCC visibility pop
