#pragma once

#include "benched/measure/instrument.h"
#include "benched/measure/target.h"
#include "benched/measure/turns.h"
#include "benched/model/profile.h"
#include "benched/os/files.h"

/// The instrument for counts and profiles. It runs a process under Callgrind, with the library of
/// src/probe loaded into it.
namespace benched {

/// Valgrind's path. Nothing where it is not installed.
std::optional<fs::path> find_valgrind();
inline constexpr const char* valgrind_advice =
    "valgrind is not on the PATH; install it, as with `apt install valgrind`";

/// Why none of the target's benchmarks can be counted, if that is clear without trying. Otherwise
/// empty.
std::string obstacle_to_counting(const Target& target);

/// Whether Valgrind is there, and runs a program of this machine.
bool can_count(os::Launcher& launcher);

/// What Callgrind saw of one benchmark in one process.
struct Tally {
  using Counts = std::map<std::string, double>;

  /// By measure, the counts of one iteration, without costs that come once a pass. Empty if the
  /// timed loop was not seen.
  Counts counts;
  /// The counts of the first pass, without misses. Counts are exact if another process repeats
  /// these.
  Counts first_pass;
  /// The instructions of an iteration, among the first few and among the rest.
  double early_instructions = 0;
  double late_instructions = 0;
  /// The iterations of each thread, in the first pass and in the longest. A loop that runs in
  /// batches may make more than it was asked for.
  std::int64_t fewest_iterations = 1;
  std::int64_t most_iterations = 1;
  /// Of the longest pass: its instructions, their addresses, and its time under Callgrind.
  double all_instructions = 0;
  std::map<CodeAddress, double> executed;
  double seconds = 0;
  bool has_threads = false;
  /// Whether the loop starts processes, whose work is not in the counts.
  bool has_children = false;
  /// Whether the loop pauses its timer or waits, so that it may take long for few instructions.
  bool has_other_costs = false;
  std::string platform;
  Profile profile;
};

class Callgrind final : public Instrument {
 public:
  enum class Goal {
    counts,
    /// With simulated caches and branches too, which takes twice as long.
    misses,
    profile,
  };

  /// Processes with another `variation` get other addresses and seeds. One object serves one job,
  /// which must be attached to a `Turns` table unless the whole process is counted.
  Callgrind(Goal goal, int variation, ProcessScope scope);

  void attach(os::Process& process) const override;
  /// Does nothing, since a measure needs the tallies of several processes.
  void measure(JobResult& /*result*/) const override {}
  /// Once the job has ended: one for each slot, or else one for the whole process.
  [[nodiscard]] std::vector<Tally> tallies(const Turns* turns) const;
  /// Why a process that failed gave no tally, and what to do.
  [[nodiscard]] std::string explain_failure(const JobResult& result) const;

 private:
  Goal goal_;
  int variation_;
  bool is_whole_;
  os::TemporaryFolder folder_;
  os::Descriptor open_folder_;
};

/// The obstacle of a benchmark that takes over that many seconds to count.
std::string too_long_to_count(double seconds);

}  // namespace benched
