#pragma once

#include "benched/measure/executor.h"
#include "benched/measure/job.h"
#include "benched/measure/target.h"

/// Adds what a job gave to the samples of its benchmarks. Ordinary runs, pairs and experiments all
/// collect through here.
namespace benched {

/// A job's results for one listed name, in order, and then any parts that a command reported.
std::vector<Measurement> results_for(const JobResult& job, const NamedBenchmarks& named);

/// Which round of a pair a result is from, among those as built or those over placements.
struct RoundMark {
  bool is_placed = false;
  std::size_t index = 0;
};

/// Returns whether each listed benchmark had a result. In a `round`, a result gives one sample of
/// each measure, however many repetitions the code asks for.
bool collect(NamedBenchmarks& named, const std::vector<Measurement>& results,
             const std::optional<RoundMark>& round = std::nullopt);

/// Puts the job's failure, or its lack of a result, on `measurement`.
void blame(const JobResult& job, Measurement& measurement);

/// Blames the benchmarks that have no result, or all of them if the process failed after the last.
void blame(const JobResult& job, NamedBenchmarks& named);

/// Times the benchmark in one process, and collects the result or the failure. Returns false after
/// an interrupt.
bool sample_once(const ListedBenchmark& benchmark, const std::string& min_time, Executor& executor,
                 Sink& sink);

/// Notes on the target how its job ended, and which Google Benchmark version and build it reported.
void learn_from(const JobResult& job, Target& target);

}  // namespace benched
