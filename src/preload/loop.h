#pragma once

#include <cstdint>
#include <ctime>

/// src/turns finds each timed loop and steers its iterations. It reports each loop to another
/// preloaded library, if there is one: src/probe, which counts, or src/sampler.
namespace benched::preload {

struct Loop {
  /// Its slot in the table of turns, and its pass within that benchmark.
  std::uint32_t benchmark = 0;
  std::uint32_t pass = 0;
  /// Whether this pass is to be measured, and whether the next one is.
  bool is_turn = false;
  bool is_next_a_turn = false;
};

/// Follows one thread's timer, which also stops for `PauseTiming`. Google Benchmark starts and
/// stops it by reading the wall clock and then the CPU clock.
class Timer {
 public:
  /// Call this once for all threads, before any of them starts its timer.
  static void begin(const Loop& loop) {
    ++current_loop;
    is_learning = loop.pass == 0;
    if (is_learning) first_reader = nullptr;
  }

  static bool is_cpu_clock(clockid_t clock) {
    return clock == CLOCK_THREAD_CPUTIME_ID || clock == CLOCK_PROCESS_CPUTIME_ID;
  }

  void read_wall_clock() { has_read_wall_clock_ = true; }

  /// `reader` is the caller's address. Returns whether the timer has started or stopped.
  [[gnu::always_inline]] bool read_cpu_clock(const void* reader) {
    if (loop_ != current_loop) {
      loop_ = current_loop;
      switches_ = 0;
    }
    if (!has_read_wall_clock_) return false;
    has_read_wall_clock_ = false;
    if (is_learning) {
      if (first_reader == nullptr) first_reader = reader;
      last_reader = reader;
    } else if (first_reader == last_reader && reader != first_reader) {
      return false;
    }
    ++switches_;
    return true;
  }

  /// How often the timer has started or stopped in the current loop. 0 for a thread that is not one
  /// of the benchmark's own.
  [[nodiscard]] unsigned switches() const { return loop_ == current_loop ? switches_ : 0; }
  [[nodiscard]] bool is_running() const { return switches() % 2 == 1; }

 private:
  // A benchmark's first pass shows from which address Google Benchmark reads the CPU clock. In
  // later passes, readings from elsewhere are the benchmark's own, and are ignored. If the reading
  // function was inlined, the first and last address differ, and nothing is ignored.
  static inline bool is_learning = false;
  static inline const void* first_reader = nullptr;
  static inline const void* last_reader = nullptr;
  static inline unsigned current_loop = 0;

  unsigned loop_ = 0;
  unsigned switches_ = 0;
  bool has_read_wall_clock_ = false;
};

}  // namespace benched::preload

extern "C" {
/// Any one of the benchmark's threads calls these, while the others wait.
[[gnu::weak, gnu::visibility("default")]] void benched_loop_begins(
    const benched::preload::Loop& loop);
[[gnu::weak, gnu::visibility("default")]] void benched_loop_ends();
}
