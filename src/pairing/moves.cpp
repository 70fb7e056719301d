#include "moves.h"

#include "benched/analysis/rechecked.h"
#include "benched/model/comparability.h"

namespace benched {

double MovedName::largest_move() const {
  double largest = 0;
  for (const MovedBenchmark& one : benchmarks) largest = std::max(largest, std::abs(one.move));
  return largest;
}

Measures times_of(const NamedBenchmarks& named, const std::string& id) {
  for (Measurement& one : named.selected()) {
    if (one.id != id || !one.ok()) continue;
    std::erase_if(one.measures, [](const auto& entry) { return !entry.second.is_timed(); });
    return one.measures;
  }
  return {};
}

Strings clocks_of(const Measurement& measurement) {
  return has_substring(measurement.name, "/manual_time") ? Strings{time_measure}
                                                         : Strings{time_measure, cpu_time_measure};
}

std::vector<MovedName> find_moves(const Run& base, Run& head, const Run& shown,
                                  std::vector<MatchedBenchmark>& matches) {
  std::map<std::string, MovedBenchmark> by_id;
  const std::vector<const Measurement*> earlier = counterparts(base, shown);
  for (std::size_t i = 0; i < earlier.size(); ++i) {
    Measurement& after = head.measurements[i];
    const auto wall = earlier[i] != nullptr && earlier[i]->ok() && after.ok()
                          ? move_of(*earlier[i], after, time_measure)
                          : std::nullopt;
    // A time that repeats exactly has no noise in which a change could hide.
    if (!wall || *wall == 0) continue;
    const double cpu = move_of(*earlier[i], after, clocks_of(after).back()).value_or(0);
    by_id[after.id] = {earlier[i],
                       &after,
                       *wall,
                       std::abs(cpu) > std::abs(*wall) ? cpu : *wall,
                       {base.header.run_id}};
  }
  std::vector<MovedName> names;
  for (MatchedBenchmark& match : matches) {
    MovedName name{&match};
    for (const Measurement& one : match.newest().named->selected()) {
      if (by_id.contains(one.id)) name.benchmarks.push_back(by_id.at(one.id));
    }
    if (!name.benchmarks.empty()) names.push_back(std::move(name));
  }
  std::ranges::stable_sort(names, std::greater(), &MovedName::largest_move);
  return names;
}

}  // namespace benched
