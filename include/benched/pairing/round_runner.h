#pragma once

#include "benched/pairing/pace.h"
#include "benched/pairing/process_pair.h"
#include "benched/pairing/relinker.h"
#include "benched/pairing/scheduler.h"

/// Runs rounds with real processes. It gives each benchmark the best shape of round that it can
/// take, and finds that by itself.
namespace benched {

struct RoundOptions {
  /// Whether `peak_memory` is wanted, which needs a separate process for each benchmark.
  bool measures_memory = false;
  Deadline deadline;
};

/// What a round with the sampler saw of one benchmark.
struct SampledRound {
  /// Each array has base's and head's. A command's whole run is one turn, of one iteration.
  struct Turn {
    std::array<std::vector<Sample>, 2> samples;
    std::array<double, 2> iterations{1, 1};
  };
  std::vector<Turn> turns;
  /// Why `turns` is empty.
  std::string obstacle;
};
using SampledRounds = std::map<const MatchedBenchmark*, SampledRound>;

class RoundRunner final : public RoundSource {
 public:
  /// With a null `relinker`, there are no placements. All arguments but `options` must outlive the
  /// runner.
  RoundRunner(std::vector<MatchedBenchmark>& matches, const RoundOptions& options,
              std::array<FreshCopies, 2>& copies, Relinker* relinker, Sink& sink);

  bool run_round(const Matches& matches, std::optional<std::size_t> placement) override;
  std::optional<std::string> obstacle_to_placing(const MatchedBenchmark& match) override;
  bool give_own_process(MatchedBenchmark& match) override;
  [[nodiscard]] double seconds() const override { return clock_.seconds(); }
  [[nodiscard]] bool saw_dry_run() const { return saw_dry_run_; }

  /// Call this only after all other rounds. Sampling slows a program down, so the round's times are
  /// not recorded. Returns nothing when interrupted or out of time.
  std::optional<SampledRounds> run_sampled_round(const Matches& matches);

 private:
  /// From the most precise to the safest. A benchmark that fails in one shape gets a later one.
  enum class Shape {
    /// Both processes live at once, and take turns.
    turns,
    /// One side runs after the other, still with the same passes.
    apart,
    /// The same, without the preloaded library.
    plain
  };

  /// One benchmark, and how it is run.
  struct Member {
    MatchedBenchmark* match;
    Pace pace;
    Shape shape = Shape::turns;
    bool has_own_process = false;
    bool has_shared_a_process = false;
    /// Whether the current round still lacks its sample.
    bool is_pending = false;
    /// The iterations that both sides run in a plain round. 0 until they are known.
    std::int64_t iterations = 0;
  };

  /// What is known of one executable or command, on both sides.
  struct Program {
    /// Null for a side that lacks it.
    std::array<Target*, 2> targets{};
    std::vector<Member*> members;
    bool is_only_tenfold = false;
    /// Whether both sides have been alive at once without harm.
    bool may_start_at_once = false;

    [[nodiscard]] const Target& newest() const {
      return *targets.at(targets[1] != nullptr ? 1 : 0);
    }
    [[nodiscard]] double startup_seconds() const;
  };

  /// Benchmarks that share one process on each side, in the order in which they run.
  struct Group {
    Shape shape = Shape::turns;
    std::vector<Member*> members;

    /// Adds `member`, unless the two sides would run it in a different order relative to the
    /// others.
    bool admit(Member& member);
  };

  Program& program_of(const MatchedBenchmark& match);
  static Group group_of_all(const Program& program);
  static std::vector<Group> groups_of(const Program& program);
  [[nodiscard]] PaceSetting setting_for(const Program& program, const Group& group) const;
  [[nodiscard]] PairOrder order_for(const Program& program, const Group& group) const;
  void order_plain(PairOrder& order, const Program& program, const Group& group) const;
  /// Runs processes until each benchmark has a sample or has failed. Returns false when interrupted
  /// or out of time.
  bool measure(const Matches& matches);
  bool run_group(Program& program, const Group& group);
  void take_results(Program& program, const Group& group, const PairOrder& order,
                    const PairResult& result);
  /// Both return whether the results are the round's sample.
  static bool take_turns(Member& member, const turns::Slot& slot, const TurnPlan& plan,
                         const PaceSetting& setting,
                         std::array<std::vector<Measurement>, 2>& results);
  static bool take_plain(Member& member, const Group& group,
                         const std::array<std::vector<Measurement>, 2>& results);
  void record(Member& member, const PairResult& result,
              const std::array<std::vector<Measurement>, 2>& results) const;
  static void step_down(Member& member, Shape shape, const char* reason);

  RoundOptions options_;
  std::array<FreshCopies, 2>* copies_;
  Relinker* relinker_;
  ProcessPair processes_;
  std::map<const MatchedBenchmark*, Member> members_;
  std::vector<Program> programs_;
  Stopwatch clock_;
  std::vector<int> cpus_;
  std::int64_t memory_limit_bytes_;
  std::mt19937 random_{std::random_device()()};
  /// The placement of the current round, or nothing for a round as built.
  std::optional<std::size_t> placement_;
  /// Set only during a sampled round.
  std::optional<SampledRounds> sampled_;
  bool saw_dry_run_ = false;
};

}  // namespace benched
