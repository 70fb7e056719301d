#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "../preload/loop.h"
#include "benched/measure/sample_log.h"

/// The library that benched preloads to learn where a timed loop spends its time. sampler.cpp gives
/// the method, and measure/sampler.cpp reads the log.
namespace benched::sampling {

/// Null in a process that nobody samples.
inline Log* shared_log = nullptr;

/// Returns whether there is a log.
bool open_log();
/// Writes down the files that are loaded, if any has come or gone.
void log_modules();

struct Stack {
  std::array<std::uint64_t, 128> addresses{};
  std::size_t depth = 0;
};
/// Records this thread's stack. In a signal's handler, it starts at the interrupted instruction.
void take_stack(Stack& stack, bool is_in_handler);
/// From now on, a fault while walking a stack only cuts that stack short.
void guard_stacks();

struct Weight {
  double running = 0;
  double waiting = 0;
};
void log_sample(Kind kind, const preload::Loop& loop, Weight weight,
                std::span<const std::uint64_t> addresses);

/// Replaces a new thread's `function` and `argument` with ones that first set up its sampling.
/// Leaves them alone if it cannot be sampled.
void adopt_thread(void* (*&function)(void*), void*& argument);
/// `reader` is the address that the clock was read from.
void note_clock(clockid_t clock, const void* reader);

/// While it lasts, this thread is not interrupted. A signal would end a sleep or a poll early.
class Uninterrupted {
 public:
  Uninterrupted();
  Uninterrupted(const Uninterrupted&) = delete;
  Uninterrupted& operator=(const Uninterrupted&) = delete;
  ~Uninterrupted();

 private:
  bool has_blocked_ = false;
};

}  // namespace benched::sampling
