#include "benched/pairing/side_profiles.h"

#include "benched/measure/tallies.h"
#include "benched/os/interrupt.h"

namespace benched {
namespace {

constexpr std::size_t most_profiled = 10;
constexpr std::size_t most_functions = 3;

/// One for each version of each, in order.
std::vector<Tallied> take_profiles(const std::vector<Versions>& benchmarks, double seconds,
                                   const Deadline& deadline, Sink& sink) {
  std::vector<TallyOrder> orders;
  for (const Versions& versions : benchmarks) {
    for (const ListedBenchmark& one : versions)
      orders.push_back({one, Callgrind::Goal::first_pass, 0, seconds});
  }
  // The same iterations as when it is counted.
  const std::vector<Tallied> first_passes = take_tallies(orders, deadline, sink);
  for (std::size_t first = 0; const Versions& versions : benchmarks) {
    const int tenfolds = tenfolds_for(std::span(first_passes).subspan(first, versions.size()));
    for (const ListedBenchmark& one : versions)
      orders[first++] = {one, Callgrind::Goal::profile, 0, seconds, tenfolds};
  }
  return take_tallies(orders, deadline, sink);
}

}  // namespace

std::vector<ProfiledBenchmark> profile_benchmarks(const std::vector<Versions>& benchmarks,
                                                  const RunReader& reader, double seconds,
                                                  const Deadline& deadline, Sink& sink) {
  const std::vector<Tallied> results = take_profiles(benchmarks, seconds, deadline, sink);
  std::vector<ProfiledBenchmark> profiled;
  std::size_t next = 0;
  for (const Versions& versions : benchmarks) {
    const Tallied& base = results[next];
    const Tallied& head = results[(next += versions.size()) - 1];
    const auto& listed = versions.back().named->benchmarks;
    for (std::size_t i = 0; i < listed.size(); ++i) {
      std::optional<Measurement> benchmark = listed[i];
      // The parts that a command reports have no process of their own.
      if (!benchmark || (i > 0 && versions.back().target->is_command)) continue;
      reader.apply(*benchmark);
      const auto has_it = [&](const Tallied& side) {
        return i < side.tallies.size() && !side.tallies[i].counts.empty();
      };
      ProfiledBenchmark& one = profiled.emplace_back(ProfiledBenchmark{benchmark->id, versions});
      if (has_it(base) && has_it(head)) {
        one.difference = compare_profiles(&base == &head ? Profile() : base.tallies[i].profile,
                                          head.tallies[i].profile);
      } else {
        one.obstacle = (has_it(head) ? base : head).obstacle;
      }
    }
  }
  return profiled;
}

std::map<std::string, Cause> causes_of_regressions(const Comparison& comparison,
                                                   const LoadedSides& sides,
                                                   const Deadline& deadline, Sink& sink) {
  std::set<std::string> ids;
  for (const Row& row : comparison.rows) {
    if (row.is_explicable() && row.instruction_ratio != 1 && ids.size() < most_profiled)
      ids.insert(row.id);
  }
  if (ids.empty() || !find_valgrind() || os::interrupt_signal() != 0) return {};
  std::vector<Versions> worst;
  for (const MatchedBenchmark& match : sides.matches) {
    if (std::ranges::any_of(match.ok_pairs(sides.reader),
                            [&](const auto& pair) { return ids.contains(pair[1].id); }))
      worst.push_back(match.versions());
  }
  const bool has_counts = std::ranges::any_of(comparison.rows, &Row::is_counted);
  std::map<std::string, Cause> causes;
  for (const ProfiledBenchmark& one : profile_benchmarks(
           worst, sides.reader, has_counts ? patient_seconds : casual_seconds, deadline, sink)) {
    if (!one.difference) continue;
    // A few instructions in a million explain nothing.
    const double least = 0.001 * one.difference->base.total();
    causes[one.id].instruction_ratio =
        std::max(one.difference->head.total(), 1.0) / std::max(one.difference->base.total(), 1.0);
    std::vector<FunctionChange>& top = causes[one.id].functions;
    for (const FunctionChange& function : one.difference->functions) {
      if (function.change() > least && top.size() < most_functions) top.push_back(function);
    }
  }
  return causes;
}

}  // namespace benched
