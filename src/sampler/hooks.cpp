// The functions of the C library that the sampler stands in front of.
#include <pthread.h>

#include <ctime>

#include "../preload/next.h"
#include "sampler.h"

using benched::preload::next;
using namespace benched::sampling;

// The kernel does not restart these calls after a signal, so ticks are blocked during them. All
// take at most six numbers or pointers, so one signature can pass on the arguments of any.
#define WAITING_CALL(name)                                                         \
  long hook_##name(long a, long b, long c, long d, long e, long f) __asm__(#name); \
  long hook_##name(long a, long b, long c, long d, long e, long f) {               \
    static decltype(hook_##name)* real = nullptr;                                  \
    const Uninterrupted uninterrupted;                                             \
    return next(real, #name)(a, b, c, d, e, f);                                    \
  }

#pragma GCC visibility push(default)
extern "C" {

WAITING_CALL(sleep)
WAITING_CALL(usleep)
WAITING_CALL(nanosleep)
WAITING_CALL(clock_nanosleep)
WAITING_CALL(thrd_sleep)
WAITING_CALL(pause)
WAITING_CALL(sigtimedwait)
WAITING_CALL(sigwaitinfo)
WAITING_CALL(poll)
WAITING_CALL(__poll_chk)
WAITING_CALL(ppoll)
WAITING_CALL(select)
WAITING_CALL(pselect)
WAITING_CALL(epoll_wait)
WAITING_CALL(epoll_pwait)
WAITING_CALL(epoll_pwait2)
WAITING_CALL(sem_timedwait)
WAITING_CALL(sem_clockwait)
WAITING_CALL(accept)
WAITING_CALL(accept4)
WAITING_CALL(connect)
WAITING_CALL(recv)
WAITING_CALL(recvfrom)
WAITING_CALL(recvmsg)

int clock_gettime(clockid_t clock, timespec* time) noexcept {
  static decltype(clock_gettime)* real = nullptr;
  const int result = next(real, "clock_gettime")(clock, time);
  if (result == 0) note_clock(clock, __builtin_return_address(0));
  return result;
}

int pthread_create(pthread_t* thread, const pthread_attr_t* settings, void* (*function)(void*),
                   void* argument) noexcept {
  static decltype(pthread_create)* real = nullptr;
  adopt_thread(function, argument);
  return next(real, "pthread_create")(thread, settings, function, argument);
}
}
#pragma GCC visibility pop
