#include "benched/pairing/matching.h"

#include <algorithm>

#include "benched/base/error.h"
#include "benched/measure/command_harness.h"

namespace benched {
namespace {

/// The path is copied onto the stack, and so shifts the alignment of all that follows.
void equalize_paths(const MatchedBenchmark& match) {
  const auto program_of = [](const BenchmarkSide& side) -> std::string& {
    return (side.named->invocation ? side.named->invocation->process : side.target->process)
        .arguments.front();
  };
  const std::size_t length =
      std::max(program_of(match.sides[0]).size(), program_of(match.sides[1]).size());
  for (const BenchmarkSide& side : match.sides) {
    std::string& path = program_of(side);
    if (path.starts_with('/')) path.insert(path.rfind('/'), length - path.size(), '/');
  }
}

std::string matching_key(const NamedBenchmarks& named, const Aliases& aliases) {
  const Measurement listed =
      std::ranges::find_if(named.benchmarks, &std::optional<Measurement>::has_value)
          ->value_or(Measurement{});
  Measurement aliased = listed;
  aliases.apply(aliased);
  // Names that are not valid UTF-8 may differ only in their raw bytes.
  return aliased.group + "::" + (aliased.name == listed.name ? named.raw_name : aliased.name);
}

}  // namespace

std::vector<std::array<const Measurement*, 2>> MatchedBenchmark::ok_pairs() const {
  std::vector<std::array<const Measurement*, 2>> pairs;
  if (!has_both()) return pairs;
  const auto& before = sides[0].named->benchmarks;
  const auto& after = sides[1].named->benchmarks;
  const auto same_part = [&](std::size_t i) {
    // What a command reports may come in any order.
    if (!is_command() || i == 0) return i;
    const std::string part =
        after[i].value_or(Measurement{}).name.substr(sides[1].named->raw_name.size());
    return static_cast<std::size_t>(
        std::ranges::find_if(
            before,
            [&](const auto& one) { return one && one->name == sides[0].named->raw_name + part; }) -
        before.begin());
  };
  for (std::size_t i = 0; i < after.size(); ++i) {
    const std::size_t position = same_part(i);
    if (position >= before.size()) continue;
    const auto& base = before[position];
    const auto& head = after[i];
    if (base && head && base->ok() && head->ok()) pairs.push_back({&*base, &*head});
  }
  return pairs;
}

std::vector<MatchedBenchmark> match_benchmarks(std::vector<Target>& base, std::vector<Target>& head,
                              const Aliases& aliases) {
  std::vector<MatchedBenchmark> matches;
  std::map<std::string, std::size_t> positions;
  for (const std::size_t side : {1, 0}) {
    for (Target& target : side == 0 ? base : head) {
      for (NamedBenchmarks& named : target.names) {
        const auto [entry, is_new] =
            positions.emplace(matching_key(named, aliases), matches.size());
        if (is_new) matches.emplace_back();
        BenchmarkSide& own = matches[entry->second].sides.at(side);
        if (own.named != nullptr) {
          throw input_error("the aliases make both {} and {} into {}; remove or narrow one",
                            own.target->title_of(*own.named), target.title_of(named),
                            entry->first);
        }
        own = {&target, &named};
      }
    }
  }
  for (const MatchedBenchmark& match : matches) {
    if (match.has_both()) equalize_paths(match);
  }
  return matches;
}

}  // namespace benched
