#include "threads.h"

#include <dirent.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "usage.h"

namespace benched::turns {
namespace {

struct Threads {
  std::array<pid_t, CPU_SETSIZE> ids;
  std::size_t count = 0;

  [[nodiscard]] std::span<const pid_t> all() const { return {ids.data(), count}; }
  void add(pid_t id) {
    if (count < ids.size()) ids[count++] = id;
  }
};

Threads held;
/// The CPUs that the held threads were allowed before.
cpu_set_t allowed;

/// The process's threads, oldest first. It avoids `opendir`, which would allocate, and so move the
/// blocks that the benchmark gets.
Threads list_threads() {
  Threads threads;
  const int folder = open("/proc/self/task", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  alignas(dirent64) std::array<char, 4096> entries;
  for (ssize_t size = 0; (size = getdents64(folder, entries.data(), entries.size())) > 0;) {
    for (ssize_t at = 0; at < size;) {
      const auto* entry = reinterpret_cast<const dirent64*>(&entries[at]);
      if (const long id = std::strtol(entry->d_name, nullptr, 10); id > 0)
        threads.add(static_cast<pid_t>(id));
      at += entry->d_reclen;
    }
  }
  close(folder);
  return threads;
}

bool is_running(pid_t thread) {
  std::array<char, 128> text{};
  std::snprintf(text.data(), text.size(), "/proc/self/task/%d/stat", thread);
  const int file = open(text.data(), O_RDONLY | O_CLOEXEC);
  text = {};
  const bool is_read = read(file, text.data(), text.size() - 1) > 0;
  close(file);
  // As in `4711 (name) R`.
  const char* name_end = is_read ? std::strrchr(text.data(), ')') : nullptr;
  return name_end != nullptr && std::strncmp(name_end, ") R", 3) == 0;
}

bool is_another_thread_running() {
  constexpr nlink_t links_with_one_thread = 3;
  struct stat folder{};
  if (stat("/proc/self/task", &folder) != 0 || folder.st_nlink <= links_with_one_thread)
    return false;
  const Threads threads = list_threads();
  return std::ranges::any_of(threads.all(),
                             [](pid_t thread) { return thread != gettid() && is_running(thread); });
}

cpu_set_t cpus_of(pid_t thread) {
  cpu_set_t cpus{};
  sched_getaffinity(thread, sizeof cpus, &cpus);
  return cpus;
}

void move_to(int cpu, pid_t thread) {
  cpu_set_t one{};
  CPU_SET(cpu, &one);
  sched_setaffinity(thread, sizeof one, &one);
}

/// A launcher such as taskset has the last word, and so has a program that places its own threads.
void hold(std::span<const pid_t> threads, Cpus cpus) {
  allowed = cpus_of(threads.front());
  const auto is_allowed = [](int cpu) { return CPU_ISSET(cpu, &allowed) != 0; };
  const auto is_free = [](pid_t thread) {
    const cpu_set_t own = cpus_of(thread);
    return CPU_EQUAL(&own, &allowed);
  };
  if (std::ranges::none_of(cpus, is_allowed) || !std::ranges::all_of(threads, is_free)) return;
  for (std::size_t next = 0; const pid_t thread : threads) {
    while (!is_allowed(cpus[next % cpus.size()])) ++next;
    move_to(cpus[next++ % cpus.size()], thread);
    held.add(thread);
  }
}

}  // namespace

bool await_resting_threads(double seconds) {
  const double deadline = wall_seconds() + seconds;
  while (is_another_thread_running()) {
    if (wall_seconds() > deadline) return false;
    usleep(50);
  }
  return true;
}

void wake_cpus() {
  const cpu_set_t own = cpus_of(0);
  const int first = sched_getcpu();
  for (int step = 1; step <= CPU_SETSIZE; ++step) {
    if (const int cpu = (first + step) % CPU_SETSIZE; CPU_ISSET(cpu, &own)) move_to(cpu, 0);
  }
  sched_setaffinity(0, sizeof own, &own);
}

void hold_this_thread(Cpus cpus) {
  if (held.count == 0) hold(std::array{gettid()}, cpus);
}

void hold_all_threads(Cpus cpus, int benchmark_threads) {
  const Threads threads = list_threads();
  const cpu_set_t own = cpus_of(0);
  const auto count = static_cast<int>(threads.count);
  if (count > 1 && (count <= CPU_COUNT(&own) || count == benchmark_threads))
    hold(threads.all(), cpus);
}

void release_threads() {
  for (const pid_t thread : held.all()) sched_setaffinity(thread, sizeof allowed, &allowed);
  held.count = 0;
}

}  // namespace benched::turns
