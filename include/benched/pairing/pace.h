#pragma once

#include "benched/measure/turns.h"
#include "benched/pairing/matching.h"

/// Chooses how long one benchmark's turns are, and how many a round has.
namespace benched {

/// What is the same for all benchmarks of a process.
struct PaceSetting {
  /// From --min-time, or 0.
  double least_turn_seconds = 0;
  /// Each benchmark's share of the time that the program takes to start.
  double startup_seconds = 0;
  /// Before 1.5.3, Google Benchmark can only be led to ten times the iterations of the last pass.
  /// Further turns of equal length are then had by asking it for repetitions.
  bool is_only_tenfold = false;
  /// What a side's turns should take together, if more than usual.
  double least_round_seconds = 0;
};

inline constexpr std::size_t tenfold_repetitions = 3;

class Pace {
 public:
  explicit Pace(const ListedBenchmark& benchmark);

  /// For the next round.
  TurnPlan plan(const PaceSetting& setting);

  enum class Lesson {
    /// The round is a sample.
    none,
    /// The round only searched for the number of iterations, and gives no sample.
    searched,
    /// Turns have to be longer, so all rounds so far are worthless.
    too_short
  };
  Lesson learn(const turns::Slot& slot, const TurnPlan& plan, const PaceSetting& setting);

  /// Stops comparing the turns with a longer one, so that they keep their length.
  void settle() { gap_history_ = {}; }
  /// Whether every longer pass so far has disagreed with the turns, which may then be too short.
  [[nodiscard]] bool may_need_longer_turns() const;
  [[nodiscard]] bool is_manual() const { return is_manual_; }
  /// Whether its code or its flags say how many iterations a pass has.
  [[nodiscard]] bool is_fixed() const { return is_fixed_; }

 private:
  [[nodiscard]] double scale() const;
  [[nodiscard]] double turn_seconds() const;
  /// The iterations of the longer pass that tests the turns' length. 0 if no test is due.
  [[nodiscard]] std::int64_t long_iterations() const;
  void finish_search(const turns::Slot& slot, const PaceSetting& setting);
  bool is_too_short(const PassTimes& turn, const PassTimes& longer);

  bool is_manual_ = false;
  bool is_fixed_ = false;
  /// Whether settings in code or flags keep the library going after the planned passes.
  bool has_own_ending_ = false;
  double warm_up_seconds_ = 0;

  /// The iterations of one turn. 0 until a round has searched for them.
  std::int64_t iterations_ = 0;
  double iteration_seconds_ = 0;
  double setup_seconds_ = 0;
  bool has_helpers_ = false;
  bool starts_helpers_ = false;
  /// How far each longer pass was from the turns of its round: first in the ratio of the sides,
  /// then in the time of an iteration. An entry is reset for good once a pass has agreed with the
  /// turns, or has differed in the other direction.
  using GapHistory = std::array<std::optional<std::vector<double>>, 2>;
  GapHistory gap_history_{std::vector<double>(), std::vector<double>()};
};

}  // namespace benched
