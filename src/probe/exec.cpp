// Keeps the counts of a process that calls `exec`, which Callgrind would otherwise drop.
#include <unistd.h>

#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>

#include "../preload/words.h"
#include "probe.h"

namespace benched::probe {
namespace {

/// The next program keeps the process id, and would overwrite the file of counts. So the file is
/// renamed first, and renamed back if `exec` fails.
int with_counts_kept(const auto& execute) {
  const char* start = std::getenv("BENCHED_PROBE_COUNTS");
  if (start == nullptr || !dump_process()) return execute();
  std::array<char, 4096> file{};
  std::array<char, 4200> kept{};
  std::snprintf(file.data(), file.size(), "%s.%d", start, getpid());
  std::snprintf(kept.data(), kept.size(), "%s.%lld", file.data(),
                static_cast<long long>(nanoseconds_of(CLOCK_MONOTONIC)));
  std::rename(file.data(), kept.data());
  const int result = execute();
  const int cause = errno;
  std::rename(kept.data(), file.data());
  toggle_counting();
  is_counting = true;
  errno = cause;
  return result;
}

}  // namespace
}  // namespace benched::probe

using namespace benched::probe;
using benched::preload::with_words;

#pragma GCC visibility push(default)
extern "C" {

int execve(const char* path, char* const* words, char* const* variables) noexcept {
  static decltype(execve)* real = nullptr;
  return with_counts_kept([&] { return next(real, "execve")(path, words, variables); });
}

int execvp(const char* name, char* const* words) noexcept {
  static decltype(execvp)* real = nullptr;
  return with_counts_kept([&] { return next(real, "execvp")(name, words); });
}

int execv(const char* path, char* const* words) noexcept { return execve(path, words, environ); }

int execl(const char* path, const char* first, ...) noexcept {
  std::va_list rest;
  va_start(rest, first);
  const int failure = with_words(first, rest, [&](char** words) { return execv(path, words); });
  va_end(rest);
  return failure;
}

int execlp(const char* name, const char* first, ...) noexcept {
  std::va_list rest;
  va_start(rest, first);
  const int failure = with_words(first, rest, [&](char** words) { return execvp(name, words); });
  va_end(rest);
  return failure;
}
}
#pragma GCC visibility pop
