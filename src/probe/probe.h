#pragma once

#include <array>
#include <cstdint>
#include <ctime>
#include <utility>

#include "../preload/next.h"

/// The library that benched preloads into a program under Callgrind. It marks the timed loops
/// and counts allocations. It uses only the C library, and outside Valgrind
/// it passes every call on. docs/methods/statistics.md gives the method, and measure/callgrind.cpp
/// reads its marks.
namespace benched::probe {

/// Valgrind's numbers for what a program may ask of it.
enum class Request : std::uintptr_t {
  is_valgrind = 0x1001,
  zero_counts = 0x43540001,
  toggle_counting = 0x43540002,
  dump_counts = 0x43540003,
  start_simulating = 0x43540004,
  stop_simulating = 0x43540005,
};

/// The instructions do nothing on a real CPU, where the answer is 0.
[[gnu::always_inline]] inline std::uintptr_t ask(Request request, const char* text = nullptr) {
  const std::array<std::uintptr_t, 6> words{static_cast<std::uintptr_t>(request),
                                            reinterpret_cast<std::uintptr_t>(text)};
  std::uintptr_t answer = 0;
#ifdef __x86_64__
  asm volatile("rol $3,%%rdi; rol $13,%%rdi; rol $61,%%rdi; rol $51,%%rdi; xchg %%rbx,%%rbx"
               : "+d"(answer)
               : "a"(words.data())
               : "cc", "memory");
#elif defined(__aarch64__)
  asm volatile(
      "mov x3,%0; mov x4,%1; ror x12,x12,#3; ror x12,x12,#13; ror x12,x12,#51; ror x12,x12,#61;"
      "orr x10,x10,x10; mov %0,x3"
      : "+r"(answer)
      : "r"(words.data())
      : "cc", "memory", "x3", "x4");
#endif
  return answer;
}

/// Callgrind counts the instructions that lead up to a switch as before it if it simulates caches,
/// and as after it if not. One function for both on and off makes the totals agree.
[[gnu::noinline]] inline void toggle_counting() { ask(Request::toggle_counting); }

using preload::next;

/// An address that identifies the loaded file that holds `function`.
inline const void* file_of(const void* function) {
  Dl_info facts{};
  dladdr(function, &facts);
  return facts.dli_fbase;
}

/// The number in that environment variable.
std::uintptr_t setting(const char* name);
/// False if only timed loops are counted.
inline bool is_whole_process_counted() { return setting("BENCHED_PROBE_LOOPS") == 0; }
/// A number from 0 to 7. Processes that differ in it get other addresses and seeds, which exposes
/// counts that depend on those.
inline std::uintptr_t variation() { return setting("BENCHED_PROBE_VARIATION") % 8; }

struct Allocations {
  std::uint64_t calls = 0;
  std::uint64_t bytes = 0;
};

inline Allocations allocations;
inline volatile bool has_called_malloc = false;

/// Returns the allocations of counting threads since the last call, and resets them.
inline Allocations take_allocations() { return std::exchange(allocations, {}); }
/// Finds out how the program's `operator new` gets its memory.
void inspect_operator_new();
/// False in a program that has an allocator linked in.
bool sees_allocations();
/// Like `sees_allocations`, but leaves `operator new` aside.
bool sees_malloc();
/// From here on, memory is handed out as in a new process.
void renew_heap();

/// Whether Callgrind counts what this thread does.
[[gnu::tls_model("initial-exec")]] inline thread_local bool is_counting = true;

[[gnu::always_inline]] inline void count(std::size_t bytes) {
  if (!is_counting) return;
  ++allocations.calls;
  allocations.bytes += bytes;
}

/// Reads the clock from the kernel directly, past the probe's own `clock_gettime`.
std::int64_t nanoseconds_of(clockid_t clock);
/// Whether the other threads, living or ended, have used more CPU time than that.
bool has_other_threads_run(std::int64_t nanoseconds);

/// Has Callgrind write its counts, under `label` and what else benched needs to know.
void dump_counts(const char* label);
/// Dumps the counts if the whole process is being counted. Returns whether it did.
bool dump_process();

}  // namespace benched::probe
