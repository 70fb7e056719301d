#pragma once

#include "benched/base/sink.h"
#include "benched/measure/executor.h"
#include "benched/measure/target.h"

/// A harness lists the benchmarks of one kind of program, and says how to run them. It measures
/// nothing and stores nothing. A new one derives from `Harness`, and suite.cpp gives it its
/// targets.
namespace benched {

struct JobRequest {
  /// As the harness listed them.
  Strings raw_names;
  /// In the form that parse_min_time gives.
  std::string min_time;
  /// A free path for the results.
  fs::path output;
};

class Harness {
 public:
  Harness() = default;
  Harness(const Harness&) = delete;
  Harness& operator=(const Harness&) = delete;
  virtual ~Harness() = default;

  /// All of the target's benchmarks. Throws a benchmark error when the program fails.
  virtual std::vector<NamedBenchmarks> list(Target& target, os::Launcher& launcher, Sink& sink) = 0;
  /// The harness must outlive the job.
  virtual Job job(const Target& target, const JobRequest& request, Sink& sink) = 0;

  /// Completes the target's facts, once it is sure to be measured.
  virtual void prepare(Target& /*target*/, Toolchains& /*toolchains*/, os::Launcher& /*launcher*/) {
  }
  /// How many of these, from the first, one job can run.
  [[nodiscard]] virtual std::size_t names_per_job(const Target& /*target*/,
                                                  const Strings& /*raw_names*/) const {
    return 1;
  }
  /// Whether the library in src/turns may be able to follow its passes.
  [[nodiscard]] virtual bool takes_turns(const Target& /*target*/) const { return false; }
  /// Whether a job's `min_time` may be a number of iterations, as in `10x`, for this benchmark.
  [[nodiscard]] virtual bool takes_iterations(const Target& /*target*/,
                                              const std::string& /*raw_name*/) const {
    return false;
  }
  /// For what needs the results of all rounds.
  virtual void after_rounds(Target& /*target*/, Executor& /*executor*/,
                            const std::string& /*min_time*/, Sink& /*sink*/) {}
};

std::shared_ptr<Harness> google_benchmark_harness();

/// For the BENCHMARKs of Catch2 2 and 3. A process runs whole test cases.
std::shared_ptr<Harness> catch2_harness();

}  // namespace benched
