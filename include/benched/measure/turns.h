#pragma once

#include <span>

#include "benched/measure/job.h"
#include "benched/measure/turn_table.h"
#include "benched/os/memory_file.h"

/// Has the two processes of a round take turns, through the library in src/turns, and reads what
/// their turns took. A *turn* is a pass whose time is a sample.
namespace benched {

/// What one benchmark is to do, the same on both sides.
struct TurnPlan {
  /// The iterations of each pass. Empty if the benchmark fixes its own.
  std::vector<std::int64_t> iterations;
  /// Which passes are turns. Repetitions may go on beyond `iterations`.
  std::size_t first_turn = 0;
  std::size_t turns = turns::most_passes;
  /// See `turns::Slot`.
  double searched_seconds = 0;
  bool searches_tenfold = false;
  bool times_last_pass = false;
  bool starts_at_once = false;
  turns::CpuAffinity cpu_affinity = turns::CpuAffinity::free;
  std::array<int, 2> places{-1, -1};
};

struct TurnRules {
  std::size_t leader = 0;
  bool is_together = true;
  std::int64_t memory_limit_bytes = INT64_MAX;
  std::size_t heap_offset = 0;
  std::vector<int> cpus;
};

/// The table of one round.
class Turns {
 public:
  Turns(std::span<const TurnPlan> plans, const TurnRules& rules);

  /// The job must report to `results` in JSON, and must end before this object is destroyed.
  void attach(Job& job, std::size_t side, const fs::path& results);

  [[nodiscard]] const turns::Slot& slot(std::size_t number) const {
    return table_->slots()[number];
  }
  [[nodiscard]] std::size_t slot_count() const { return table_->slot_count; }
  /// The first slot at which the sides stopped taking turns, if they did.
  [[nodiscard]] std::size_t turns_stopped_at() const { return table_->turns_stopped_at; }

 private:
  os::MemoryFile file_;
  os::SharedMemory memory_;
  turns::Table* table_;
};

/// A --benchmark_min_time so short that any pass satisfies it, so that only the plan decides when a
/// benchmark ends. With a shorter one still, old releases would not take ten times the iterations.
inline constexpr const char* steered_min_time = "0.00000001";

inline constexpr const char* no_interleaving_flag = "--benchmark_enable_random_interleaving=false";

/// The iterations of all threads together in that pass. 0 if there was no such pass.
double iterations_in(const turns::SideOfSlot& side, std::size_t pass);

/// Whether that side made the passes of the plan, and `result` is what it reported of them.
bool has_followed(const turns::SideOfSlot& side, const TurnPlan& plan, const Measurement& result);

/// The times of one iteration in a pass of both sides, as Google Benchmark adds them up over the
/// threads. They leave out the time in which another process had the CPU, where that is certain.
struct PassTimes {
  std::array<double, 2> time{};
  std::array<double, 2> cpu_time{};
  /// The wall time of an iteration with its pauses, on the slower side: what it costs to measure.
  double cost = 0;
};
PassTimes times_of_pass(const turns::Slot& slot, std::size_t pass, bool is_manual);

/// For each clock, the times of the turn with the median ratio.
PassTimes times_of_round(const turns::Slot& slot, const TurnPlan& plan, bool is_manual);

/// Google Benchmark reports only the last pass. This puts the round's times in one side's result
/// instead, and rescales its rate counters to match.
void set_round_times(Measurement& result, const turns::SideOfSlot& passes, double time,
                     double cpu_time);

}  // namespace benched
