#include "benched/measure/counter.h"

#include "benched/os/interrupt.h"

namespace benched {
namespace {

Callgrind::Goal goal_of(const Counting& counting) {
  const bool names_misses = std::ranges::any_of(
      counting.named, [](const std::string& name) { return name.ends_with("_misses"); });
  return counting.takes_misses || names_misses ? Callgrind::Goal::misses : Callgrind::Goal::counts;
}

bool needs_counts(const NamedBenchmarks& named, const Counting& counting) {
  const auto lacks_one = [&](const Measurement& one) {
    return std::ranges::any_of(
        counting.named, [&](const std::string& name) { return !one.measures.contains(name); });
  };
  return named.has_ok() && (counting.flag == true || counting.is_default ||
                            std::ranges::any_of(named.selected(), lacks_one));
}

void add_measures(Measurement& measurement, const TrueCount& count, Target& target) {
  measurement.uncounted = count.obstacle;
  if (count.samples.empty()) return;
  const Tally& first = count.samples.front();
  for (const auto& [name, value] : first.counts) {
    Measure measure{.unit = name == allocated_bytes_measure ? "B" : "",
                    .better = Better::lower,
                    .counted = count.is_exact ? Counted::exact : Counted::varying};
    for (const Tally& sample : count.samples) {
      if (sample.counts.contains(name)) measure.samples.push_back(sample.counts.at(name));
    }
    summarize(measure);
    measurement.measures.emplace(name, std::move(measure));
  }
  if (!first.counts.contains(allocations_measure))
    measurement.uncounted =
        "its allocations are not seen, since it has an allocator linked in; link that as a shared "
        "library";
  target.facts.count_platform = first.platform;
}

/// The ids of the benchmarks with each obstacle. Those whose counts vary are under the empty key.
using Remarks = std::map<std::string, Strings>;

void add_measures(const ListedBenchmark& benchmark, const std::vector<TrueCount>& counts,
                  Remarks& remarks) {
  for (std::size_t i = 0; i < counts.size(); ++i) {
    std::optional<Measurement>& measurement = benchmark.named->benchmarks[i];
    if (!measurement || !measurement->ok()) continue;
    add_measures(*measurement, counts[i], *benchmark.target);
    const bool varies = measurement->counted(instructions_measure) == Counted::varying;
    if (!varies && measurement->uncounted.empty()) continue;
    Strings& ids = remarks[varies ? "" : measurement->uncounted];
    if (!contains(ids, measurement->id)) ids.push_back(measurement->id);
  }
}

}  // namespace

std::vector<Versions> as_single_versions(std::vector<Target>& targets) {
  std::vector<Versions> all;
  for (Target& target : targets) {
    for (NamedBenchmarks& named : target.names) all.push_back({{&target, &named}});
  }
  return all;
}

void Counting::require_possible() const {
  if (flag == true && !find_valgrind()) throw input_error("--count: {}", valgrind_advice);
}

void add_counts(const std::vector<Versions>& benchmarks, const Counting& counting, Sink& sink) {
  if (!counting.is_wanted()) return;
  std::vector<Versions> wanted = benchmarks;
  for (Versions& versions : wanted)
    std::erase_if(versions, [&](const auto& one) { return !needs_counts(*one.named, counting); });
  const auto counts = take_true_counts(
      wanted,
      {goal_of(counting), counting.is_needed() ? needed_count_seconds : optional_count_seconds,
       counting.deadline},
      sink);
  if (os::interrupt_signal() != 0) return;
  Remarks remarks;
  for (const Versions& versions : wanted) {
    for (const ListedBenchmark& one : versions) add_measures(one, counts.at(one.named), remarks);
  }
  for (const auto& [obstacle, ids] : remarks) {
    sink.note(obstacle.empty()
                  ? fmt::format("the counts of {} are not exact, as with threads, random seeds "
                                "or addresses as keys",
                                join_some(ids, 3))
                  : fmt::format("counts are missing for {}: {}", join_some(ids, 3), obstacle));
  }
}

}  // namespace benched
