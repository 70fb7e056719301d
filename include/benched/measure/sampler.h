#pragma once

#include "benched/measure/instrument.h"
#include "benched/model/profile.h"
#include "benched/os/memory_file.h"

/// The instrument that shows where time goes. It loads the library of src/sampler into a process,
/// which runs natively.
namespace benched {

struct Sample {
  /// Its slot and its pass in the table of turns. Both are 0 for a command.
  std::size_t benchmark = 0;
  std::size_t pass = 0;
  /// Whether its thread is not one of the benchmark's own.
  bool is_of_helper = false;
  double running_seconds = 0;
  double waiting_seconds = 0;
  /// Outermost first. In a benchmark's own thread, it starts at the function that has the loop.
  std::vector<CodeAddress> stack;
};

/// One object serves one job, which must be attached to a `Turns` table unless the whole process is
/// sampled.
class Sampler final : public Instrument {
 public:
  explicit Sampler(ProcessScope scope);

  void attach(os::Process& process) const override;
  void measure(JobResult& /*result*/) const override {}

  /// Call this once the job has ended. If it ran a copy of one of `originals`, the samples name the
  /// original.
  [[nodiscard]] std::vector<Sample> samples(const std::vector<fs::path>& originals = {}) const;

 private:
  os::MemoryFile file_;
  os::SharedMemory memory_;
};

}  // namespace benched
