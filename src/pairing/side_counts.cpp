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

void try_once(const Versions& benchmarks, const Deadline& deadline, Sink& sink) {
  Executor executor(sink);
  for (const ListedBenchmark& one : benchmarks) {
    if (!deadline.has_passed()) sample_once(one, "0", executor, sink);
  }
}

bool count_without_rounds(std::vector<MatchedBenchmark>& matches, const Counting& counting,
                          Sink& sink) {
  std::vector<Versions> all;
  Versions each;
  for (const MatchedBenchmark& match : matches)
    std::ranges::copy(all.emplace_back(match.versions()), std::back_inserter(each));
  try_once(each, counting.deadline, sink);
  add_counts(all, counting, sink);
  const bool needs_rounds =
      std::ranges::any_of(each, [&](const auto& one) { return has_own_count(one, counting); });
  for (MatchedBenchmark& match : matches) match.forget_rounds();
  return needs_rounds;
}

void count_after_rounds(const std::vector<MatchedBenchmark>& matches, const Counting& counting,
                        const Comparison& comparison, const RunReader& reader, Sink& sink) {
  std::set<std::string> changed;
  for (const Row& row : comparison.rows) {
    if (is_change(row.verdict) || row.verdict == Verdict::placement) changed.insert(row.id);
  }
  std::vector<Versions> chosen;
  for (const MatchedBenchmark& match : matches) {
    if (counting.is_needed() || std::ranges::any_of(match.ok_pairs(reader), [&](const auto& pair) {
          return changed.contains(pair[1].id);
        }))
      chosen.push_back(match.versions());
  }
  if (chosen.empty()) return;
  if (counting.is_needed() || find_valgrind()) {
    add_counts(chosen, counting, sink);
  } else {
    sink.warn(fmt::format("nothing is counted: {}", valgrind_advice));
  }
}

}  // namespace benched
