#include "benched/pairing/side_counts.h"

#include "benched/measure/callgrind.h"
#include "benched/measure/collector.h"
#include "benched/measure/executor.h"

namespace benched {
namespace {

/// Whether a benchmark reports a counter of its own under the name of a count that is gated.
bool has_own_count(const ListedBenchmark& benchmark, const Counting& counting) {
  return std::ranges::any_of(benchmark.named->benchmarks, [&](const auto& measurement) {
    return measurement && std::ranges::any_of(counting.named, [&](const std::string& name) {
             return measurement->measures.contains(name) && !measurement->counted(name);
           });
  });
}

}  // namespace

void try_once(const std::vector<ListedBenchmark>& benchmarks, Sink& sink) {
  Executor executor(sink);
  for (const ListedBenchmark& one : benchmarks) sample_once(one, "0", executor, sink);
}

void drop_readings(const std::vector<ListedBenchmark>& benchmarks) {
  for (const ListedBenchmark& benchmark : benchmarks) {
    for (std::optional<Measurement>& measurement : benchmark.named->benchmarks) {
      if (!measurement) continue;
      std::erase_if(measurement->measures, [](const auto& one) { return !one.second.counted; });
      measurement->iterations.clear();
      measurement->repetitions = 0;
    }
  }
}

bool count_sides(const std::vector<MatchedBenchmark>& matches, const Counting& counting,
                 const Policy& policy, Sink& sink) {
  if (!counting.is_wanted()) return true;
  if (!counting.is_needed() && !find_valgrind()) {
    sink.note(fmt::format("nothing is counted: {}", valgrind_advice));
    return true;
  }
  std::vector<Versions> all;
  Versions each;
  for (const MatchedBenchmark& match : matches)
    std::ranges::copy(all.emplace_back(match.versions()), std::back_inserter(each));
  try_once(each, sink);
  add_counts(all, counting, sink);
  const bool needs_times =
      !policy.is_of_counts_alone() ||
      std::ranges::any_of(each, [&](const auto& one) { return has_own_count(one, counting); });
  drop_readings(each);
  return needs_times;
}

}  // namespace benched
