#include "usage.h"

#include <dirent.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>

namespace benched::turns {
namespace {

double seconds_of(clockid_t clock) {
  timespec time{};
  syscall(SYS_clock_gettime, clock, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

bool is_running(long thread) {
  std::array<char, 128> text{};
  std::snprintf(text.data(), text.size(), "/proc/self/task/%ld/stat", thread);
  const int file = open(text.data(), O_RDONLY | O_CLOEXEC);
  text = {};
  const bool is_read = read(file, text.data(), text.size() - 1) > 0;
  close(file);
  // As in `4711 (name) R`.
  const char* name_end = is_read ? std::strrchr(text.data(), ')') : nullptr;
  return name_end != nullptr && std::strncmp(name_end, ") R", 3) == 0;
}

/// `opendir` would allocate, and so move the blocks that the benchmark gets.
bool is_another_thread_running() {
  constexpr nlink_t links_with_one_thread = 3;
  struct stat folder{};
  if (stat("/proc/self/task", &folder) != 0 || folder.st_nlink <= links_with_one_thread)
    return false;
  const int threads = open("/proc/self/task", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  alignas(dirent64) std::array<char, 4096> entries;
  bool is_any_running = false;
  for (ssize_t size = 0; (size = getdents64(threads, entries.data(), entries.size())) > 0;) {
    for (ssize_t at = 0; at < size && !is_any_running;) {
      const auto* entry = reinterpret_cast<const dirent64*>(&entries[at]);
      const long thread = std::strtol(entry->d_name, nullptr, 10);
      is_any_running = thread > 0 && thread != gettid() && is_running(thread);
      at += entry->d_reclen;
    }
  }
  close(threads);
  return is_any_running;
}

}  // namespace

double wall_seconds() { return seconds_of(CLOCK_MONOTONIC); }

double thread_seconds() { return seconds_of(CLOCK_THREAD_CPUTIME_ID); }

Bounds helper_seconds() {
  rusage children{};
  getrusage(RUSAGE_CHILDREN, &children);
  const double ended =
      static_cast<double>(children.ru_utime.tv_sec + children.ru_stime.tv_sec) +
      static_cast<double>(children.ru_utime.tv_usec + children.ru_stime.tv_usec) / 1e6;
  const double own_before = thread_seconds();
  const double all = seconds_of(CLOCK_PROCESS_CPUTIME_ID) + ended;
  return {all - thread_seconds(), all - own_before};
}

Usage usage() {
  rusage own{};
  getrusage(RUSAGE_SELF, &own);
  return {own.ru_nvcsw, own.ru_maxrss * 1024};
}

bool await_resting_threads(double seconds) {
  const double deadline = wall_seconds() + seconds;
  while (is_another_thread_running()) {
    if (wall_seconds() > deadline) return false;
    usleep(50);
  }
  return true;
}

void wake_cpus() {
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof allowed, &allowed);
  const int own = sched_getcpu();
  for (int step = 1; step <= CPU_SETSIZE; ++step) {
    const int cpu = (own + step) % CPU_SETSIZE;
    cpu_set_t one{};
    CPU_SET(cpu, &one);
    if (CPU_ISSET(cpu, &allowed)) sched_setaffinity(0, sizeof one, &one);
  }
  sched_setaffinity(0, sizeof allowed, &allowed);
}

void keep_to_cpu(int cpu) {
  static cpu_set_t allowed;
  static int current = -1;
  if (cpu == current) return;
  if (current < 0) sched_getaffinity(0, sizeof allowed, &allowed);
  // A launcher such as taskset has the last word.
  if (cpu >= 0 && !CPU_ISSET(cpu, &allowed)) return;
  cpu_set_t one{};
  if (cpu >= 0) CPU_SET(cpu, &one);
  sched_setaffinity(0, sizeof one, cpu >= 0 ? &one : &allowed);
  current = cpu;
}

}  // namespace benched::turns
