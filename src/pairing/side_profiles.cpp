#include "benched/pairing/side_profiles.h"

#include <ranges>

#include "benched/analysis/causes.h"
#include "benched/measure/sample_profiler.h"
#include "benched/model/metric.h"
#include "benched/os/interrupt.h"

namespace benched {
namespace {

constexpr std::size_t most_profiled_changes = 10;
/// If the first round has fewer samples than this, no budget would give a useful profile.
constexpr std::size_t fewest_samples = 3;

/// The sampled rounds of one benchmark.
struct Sampling {
  /// The profile of each turn, by round.
  std::vector<std::vector<ProfilePair>> rounds;
  std::string obstacle;

  void add(const SampledRound& round, SampleProfiler& profiler) {
    obstacle = round.obstacle;
    std::size_t samples = 0;
    std::vector<ProfilePair> turns;
    for (const SampledRound::Turn& turn : round.turns) {
      ProfilePair& profiles = turns.emplace_back();
      for (const std::size_t side : {0, 1}) {
        samples += turn.samples.at(side).size();
        for (const Sample& sample : turn.samples.at(side))
          profiler.add(profiles.at(side), sample, 1 / turn.iterations.at(side));
      }
    }
    if (obstacle.empty() && rounds.empty() && samples < fewest_samples)
      obstacle = "it is over too soon to be sampled, or is a static program";
    if (obstacle.empty()) rounds.push_back(std::move(turns));
  }

  /// The profiles whose disagreement is taken as noise: one for each round. The turns of one round
  /// agree better than rounds do, so they are used only if there are too few rounds.
  [[nodiscard]] std::vector<ProfilePair> stretches() const {
    std::vector<ProfilePair> all;
    for (const std::vector<ProfilePair>& turns : rounds) {
      if (rounds.size() >= fewest_stretches) {
        all.push_back(mean_of(turns));
      } else {
        all.insert(all.end(), turns.begin(), turns.end());
      }
    }
    return all;
  }
};

using Samplings = std::map<const MatchedBenchmark*, Sampling>;

Samplings sample_in_rounds(RoundRunner& runner, const ProfileRequest& request, Sink& sink) {
  SampleProfiler profiler;
  Samplings all;
  Matches open = request.timed;
  std::erase_if(open, [](const MatchedBenchmark* match) {
    return !std::ranges::all_of(match->versions(),
                                [](const auto& one) { return one.named->has_ok(); });
  });
  for (double seconds_each = 0; !open.empty();) {
    sink.progress({.done = request.timed.size() - open.size(),
                   .total = request.timed.size(),
                   .current = "sampling",
                   .is_frequent = true});
    const Stopwatch stopwatch;
    const std::optional<SampledRounds> rounds = runner.run_sampled_round(open);
    if (!rounds) break;
    for (const MatchedBenchmark* match : open) all[match].add(rounds->at(match), profiler);
    const double last = stopwatch.seconds() / static_cast<double>(open.size());
    seconds_each += last;
    std::erase_if(open, [&](const MatchedBenchmark* match) {
      const Sampling& own = all[match];
      if (!own.obstacle.empty()) return true;
      if (seconds_each + last > request.sampling_seconds)
        return own.stretches().size() >= fewest_stretches;
      return request.stops_when_found && own.rounds.size() >= fewest_stretches &&
             is_mostly_explained(compare_times(own.stretches()));
    });
  }
  return all;
}

/// The sampler's interruptions stretch all times by about a tenth, so scale them to the times of
/// the unsampled rounds. An implausible factor means that those rounds timed something else, such
/// as a manual time, and then nothing is scaled.
void correct_for_sampling(std::vector<ProfilePair>& stretches, const MatchedBenchmark& match) {
  constexpr double most_stretched = 1.4;
  double timed = 0;
  for (const auto& [target, named] : match.versions()) {
    for (const Measurement& one : named->selected() | std::views::take(1))
      timed += read_metric(one, {.measure = time_measure}).value_or(Reading{}).value;
  }
  const auto [base, head] = mean_of(stretches);
  const double factor = (base.total() + head.total()) / timed;
  const bool is_plausible = factor > 1 && factor < most_stretched;
  if (!is_plausible) return;
  for (Profile& profile : stretches | std::views::join) profile.divide(factor);
}

std::string failure_of(const MatchedBenchmark& match, std::size_t index) {
  for (const auto& [target, named] : match.versions()) {
    if (index >= named->benchmarks.size()) continue;
    if (const auto& one = named->benchmarks[index]; one && !one->ok())
      return join_known({"its status is " + name_of(one->status), one->message}, ": ");
  }
  return "there was no time left";
}

using TrueCounts = std::map<const NamedBenchmarks*, std::vector<TrueCount>>;

TrueCounts count_functions(const ProfileRequest& request, Sink& sink) {
  if (!find_valgrind() || os::interrupt_signal() != 0) return {};
  std::vector<Versions> versions;
  for (const MatchedBenchmark* match : request.counted) {
    if (match->has_ok_side()) versions.push_back(match->versions());
  }
  return take_true_counts(
      versions, {Callgrind::Goal::profile, request.counting_seconds, request.deadline}, sink);
}

void add_counts(ProfiledBenchmark& benchmark, const MatchedBenchmark& match, std::size_t index,
                const TrueCounts& counts) {
  ProfilePair profiles;
  for (const std::size_t side : {0, 1}) {
    if (match.sides.at(side).named == nullptr) continue;
    const auto found = counts.find(match.sides.at(side).named);
    if (found == counts.end() || index >= found->second.size()) return;
    const TrueCount& count = found->second[index];
    benchmark.why_uncounted = count.obstacle;
    if (count.samples.empty()) return;
    profiles.at(side) = count.samples.front().profile;
  }
  benchmark.counted = compare_counts(std::move(profiles));
}

}  // namespace

ProfileRequest profiles_of_changes(const Comparison& comparison, LoadedSides& loaded) {
  ProfileRequest request{.sampling_seconds = usual_sampling_seconds, .stops_when_found = true};
  std::vector<const Row*> changes;
  for (const Row& row : comparison.rows) {
    if (row.is_explicable()) changes.push_back(&row);
    if (row.is_counted) request.counting_seconds = needed_count_seconds;
  }
  // The rows are worst first, which would put the largest improvements last.
  std::ranges::stable_sort(changes, std::greater(), [](const Row* row) {
    return std::pair(row->verdict == Verdict::regressed, std::abs(row->worsening.value_or(1)));
  });
  std::map<std::string, MatchedBenchmark*> by_id;
  for (MatchedBenchmark& match : loaded.matches) {
    for (const auto& [base, head] : match.ok_pairs(loaded.reader)) by_id[head.id] = &match;
  }
  for (const Row* row : changes) {
    auto* match = by_id[row->id];
    if (match == nullptr) continue;
    if (request.counted.size() < most_profiled_changes) add_once(request.counted, match);
    if (!row->is_counted && contains(request.counted, match)) add_once(request.timed, match);
  }
  return request;
}

ProfileRequest profiles_of_all(std::vector<MatchedBenchmark>& matches,
                               std::optional<double> budget_seconds) {
  Matches in_head;
  for (MatchedBenchmark& match : matches) {
    if (match.sides[1].named != nullptr) in_head.push_back(&match);
  }
  return {in_head, in_head, sampled_share * budget_seconds.value_or(usual_sampling_seconds), false,
          needed_count_seconds};
}

std::vector<ProfiledBenchmark> profile_benchmarks(const ProfileRequest& request,
                                                  RoundRunner* runner, const RunReader& reader,
                                                  Sink& sink) {
  Samplings samplings = runner != nullptr ? sample_in_rounds(*runner, request, sink) : Samplings();
  const TrueCounts counts = count_functions(request, sink);
  Matches matches = request.timed;
  for (auto* match : request.counted) add_once(matches, match);
  std::vector<ProfiledBenchmark> profiled;
  for (const MatchedBenchmark* match : matches) {
    const auto& [target, named] = match->newest();
    for (std::size_t i = 0; i < named->benchmarks.size(); ++i) {
      std::optional<Measurement> benchmark = named->benchmarks[i];
      // The parts that a command reports have no process of their own.
      if (!benchmark || (i > 0 && target->is_command)) continue;
      reader.apply(*benchmark);
      ProfiledBenchmark& one =
          profiled.emplace_back(ProfiledBenchmark{benchmark->id, match->sides[0].named != nullptr});
      add_counts(one, *match, i, counts);
      if (const Sampling& sampling = samplings[match]; !sampling.rounds.empty()) {
        std::vector<ProfilePair> stretches = sampling.stretches();
        correct_for_sampling(stretches, *match);
        one.timed = compare_times(stretches, one.counted ? one.counted->renames : NameMap());
      } else {
        one.why_untimed = sampling.obstacle.empty() ? failure_of(*match, i) : sampling.obstacle;
      }
    }
  }
  return profiled;
}

}  // namespace benched
