#pragma once

#include <linux/futex.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cstdint>
#include <ctime>

/// Lets processes wait for a number in memory that they share. The preloaded libraries use it too,
/// so it is all in this header.
namespace benched::os {

inline void set_and_wake(std::atomic<std::uint32_t>& word, std::uint32_t value) {
  word = value;
  syscall(SYS_futex, &word, FUTEX_WAKE, INT32_MAX, nullptr);
}

/// Sleeps until the word is no longer `seen`, for at most a second.
inline void await_change(std::atomic<std::uint32_t>& word, std::uint32_t seen) {
  const timespec second{1, 0};
  syscall(SYS_futex, &word, FUTEX_WAIT, seen, &second);
}

inline constexpr int most_cpus = CPU_SETSIZE;

}  // namespace benched::os
