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

/// Why nothing of it can be counted, as far as that shows without trying. Empty otherwise.
std::string obstacle_to_counting(const Target& target);

/// Whether Valgrind is there, and runs a program of this machine.
bool can_count(os::Launcher& launcher);

/// What Callgrind saw of one benchmark in one process.
struct Tally {
  using Counts = std::map<std::string, double>;

  /// By measure: of one iteration, without all that comes only once. Empty when it was not seen.
  Counts counts;
  /// What must be the same in another process, for the counts to be exact.
  Counts first_pass;
  /// The instructions of an iteration, among the first few and among the rest.
  double early_instructions = 0;
  double late_instructions = 0;
  /// Of each thread, in the first pass and in the longest. A loop in batches makes more than asked.
  std::int64_t fewest_iterations = 1;
  std::int64_t most_iterations = 1;
  /// Of the longest pass: its instructions, their addresses, and its time under Callgrind.
  double all_instructions = 0;
  std::map<CodeAddress, double> executed;
  double seconds = 0;
  bool has_threads = false;
  /// Whether the loop starts processes, whose work is not in the counts.
  bool has_children = false;
  /// Whether it pauses or waits, so that few instructions may take long.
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

  /// Processes of another `variation` get other addresses and seeds. It serves for one job, which
  /// must take turns unless it is counted whole.
  Callgrind(Goal goal, int variation, ProcessScope scope);

  void attach(os::Process& process) const override;
  /// Only several processes make a measure.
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
