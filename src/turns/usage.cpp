#include "usage.h"

#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <ctime>

namespace benched::turns {
namespace {

double seconds_of(clockid_t clock) {
  timespec time{};
  syscall(SYS_clock_gettime, clock, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

}  // namespace

double wall_seconds() { return seconds_of(CLOCK_MONOTONIC); }

double thread_seconds() { return seconds_of(CLOCK_THREAD_CPUTIME_ID); }

double process_seconds(pid_t process) {
  clockid_t clock = 0;
  return clock_getcpuclockid(process, &clock) == 0 ? seconds_of(clock) : 0;
}

double children_seconds() {
  rusage children{};
  getrusage(RUSAGE_CHILDREN, &children);
  return static_cast<double>(children.ru_utime.tv_sec + children.ru_stime.tv_sec) +
         static_cast<double>(children.ru_utime.tv_usec + children.ru_stime.tv_usec) / 1e6;
}

Bounds helper_seconds() {
  const double ended = children_seconds();
  const double own_before = thread_seconds();
  const double all = seconds_of(CLOCK_PROCESS_CPUTIME_ID) + ended;
  return {all - thread_seconds(), all - own_before};
}

Usage usage() {
  rusage own{};
  getrusage(RUSAGE_SELF, &own);
  return {own.ru_nvcsw, own.ru_maxrss * 1024};
}

}  // namespace benched::turns
