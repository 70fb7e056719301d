#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "benched/os/shared_word.h"

/// The memory that benched shares with the two processes of a round. benched writes a plan for each
/// benchmark, and the library in src/turns carries it out and writes down what each pass took. That
/// library needs only the C library, so nothing here may allocate.
///
/// A *pass* is one call of a benchmark's function: its set-up, its timed loop and its tear-down.
namespace benched::turns {

/// These name the table's file, the side (0 or 1), and the file that the program reports to.
inline constexpr const char* table_variable = "BENCHED_TURNS_TABLE";
inline constexpr const char* side_variable = "BENCHED_TURNS_SIDE";
inline constexpr const char* results_variable = "BENCHED_TURNS_RESULTS";

inline constexpr std::size_t most_passes = 16;

/// A time that no real pass takes. Added to the last pass, it makes Google Benchmark end the
/// benchmark. Counters that are divided by time then stand out by their tiny size.
inline constexpr double closing_seconds = 0x1p300;

/// Google Benchmark can be led to one iteration, or to any multiple of ten.
constexpr std::int64_t reachable_iterations(double wanted) {
  return wanted < 3 ? 1 : (static_cast<std::int64_t>(wanted) + 9) / 10 * 10;
}

/// What Google Benchmark adds up over the threads of a pass.
struct Totals {
  std::int64_t iterations = 0;
  double real_seconds = 0;
  double cpu_seconds = 0;
  double manual_seconds = 0;
};

struct Pass {
  Totals totals;
  std::int32_t threads = 1;
  /// Wall time: of the loop with its pauses, and of the rest of the pass.
  double loop_seconds = 0;
  double setup_seconds = 0;
  /// The part of `loop_seconds` in which the thread was not on a CPU.
  double absent_seconds = 0;
  /// How often any thread gave up its CPU during the loop.
  std::int64_t waits = 0;
};

struct SideOfSlot {
  /// How many benchmarks that side's process runs before this one. -1 where it lacks it.
  std::int32_t place = -1;
  /// How many passes it made, including any beyond `most_passes`, which are not written down.
  std::uint32_t pass_count = 0;
  /// Whether other threads or processes did some of the work, and whether a thread never rests.
  bool has_helpers = false;
  bool has_restless_thread = false;
  /// Whether its loop starts threads or processes, other than in the first call.
  bool starts_helpers = false;
  /// Whether a pass ignored the plan and had ten times the iterations of the last, as happens with
  /// Google Benchmark before 1.5.3.
  bool is_only_tenfold = false;
  std::array<Pass, most_passes> passes{};
};

/// Where a benchmark's threads run: wherever the kernel likes, on one CPU, or each on its own. Both
/// sides use the same CPUs.
enum class CpuAffinity { free, one_cpu, cpu_each };

/// One benchmark.
struct Slot {
  /// The iterations of each pass, up to the first 0. If there are none, Google Benchmark chooses.
  std::array<std::atomic<std::int64_t>, most_passes + 1> iterations{};
  /// If not 0, the iterations are searched for: the first side to end a loop plans the next pass,
  /// until a pass takes about this long.
  double searched_seconds = 0;
  /// Whether the search starts at one iteration, and goes in steps of at most ten times.
  bool searches_tenfold = false;
  /// How many passes the search has planned or ruled out.
  std::atomic<std::uint32_t> searched_passes = 1;
  /// Whether the last pass keeps its own time, in place of `closing_seconds`.
  bool times_last_pass = false;
  /// Whether both sides may make its first pass, which is not timed, at the same time.
  bool starts_at_once = false;
  CpuAffinity cpu_affinity = CpuAffinity::free;
  /// The passes that are measured.
  std::uint32_t first_turn = 0;
  std::uint32_t turns = 0;
  std::array<SideOfSlot, 2> sides{};

  [[nodiscard]] bool is_turn(std::uint32_t pass) const {
    return pass >= first_turn && pass - first_turn < turns;
  }
};

/// How far a side has come. It grows with each pass, and is equal for the same pass of both sides.
using Position = std::uint32_t;
inline constexpr Position ended = UINT32_MAX;
inline constexpr std::uint32_t no_side = 2;

/// The slots follow it in memory, in the order in which they run.
struct alignas(Slot) Table {
  std::array<std::atomic<Position>, 2> positions{};
  /// The process that runs each side's benchmarks, which may be the child of a script.
  std::array<std::atomic<pid_t>, 2> processes{};
  std::uint32_t slot_count = 0;
  /// The side that takes each turn first.
  std::uint32_t leader = 0;
  /// Whether both processes live at once.
  bool is_together = false;
  /// The CPUs, in the order in which threads get them.
  std::array<std::int16_t, os::most_cpus> cpus{};
  std::uint32_t cpu_count = 0;
  /// Both sides take a block of this size first, which moves all later blocks on the heap.
  std::size_t heap_offset = 0;
  /// A side that grows beyond this runs to its end before the other goes on.
  std::int64_t memory_limit_bytes = 0;
  std::atomic<std::uint32_t> large_side = no_side;
  /// Whether one side has stopped waiting for the other.
  std::atomic<bool> is_abandoned = false;
  /// The first slot at which a side grew too large or stopped waiting. From there on, the sides did
  /// not take turns.
  std::atomic<std::uint32_t> turns_stopped_at = UINT32_MAX;

  Slot* slots() { return reinterpret_cast<Slot*>(this + 1); }

  /// Only one side has the turn at a time: the one that is behind, or else the leader.
  [[nodiscard]] bool has_turn(std::uint32_t side) const {
    const Position own = positions[side];
    const Position other = positions[1 - side];
    if (is_abandoned) return true;
    if (large_side != no_side) return large_side == side || other == ended;
    return other > own || (other == own && side == leader);
  }

  void advance(std::uint32_t side, Position position) {
    os::set_and_wake(positions[side], position);
  }

  /// Sleeps until that side's position is no longer `seen`, for at most a second.
  void await_advance(std::uint32_t side, Position seen) { os::await_change(positions[side], seen); }
};

}  // namespace benched::turns
