#include "benched/pairing/matching.h"

#include <algorithm>

#include "benched/base/error.h"

namespace benched {
namespace {

std::string matching_key(const NamedBenchmarks& named, const RunReader& reader) {
  const Measurement listed = named.selected().front();
  Measurement aliased = listed;
  reader.apply(aliased);
  if (named.is_group) return aliased.group;
  // Names that are not valid UTF-8 may differ only in their raw bytes.
  return aliased.group + "::" + (aliased.name == listed.name ? named.raw_name : aliased.name);
}

}  // namespace

std::vector<ListedBenchmark> MatchedBenchmark::versions() const {
  std::vector<ListedBenchmark> present(sides.begin(), sides.end());
  std::erase_if(present, [](const ListedBenchmark& side) { return side.named == nullptr; });
  return present;
}

bool MatchedBenchmark::is_ok() const {
  return std::ranges::all_of(sides, [](const ListedBenchmark& side) {
    return side.named != nullptr && side.named->has_ok();
  });
}

bool MatchedBenchmark::has_ok_side() const {
  return std::ranges::any_of(versions(), [](const auto& side) { return side.named->has_ok(); });
}

void MatchedBenchmark::forget_rounds() {
  rounds = 0;
  for (const ListedBenchmark& side : versions()) side.named->drop_readings();
}

void MatchedBenchmark::forget_placements() {
  placements = 0;
  for (const ListedBenchmark& side : versions()) {
    for (std::optional<Measurement>& measurement : side.named->benchmarks) {
      if (measurement) measurement->placed.clear();
    }
  }
}

std::vector<std::array<Measurement, 2>> MatchedBenchmark::ok_pairs(const RunReader& reader) const {
  if (!is_ok()) return {};
  std::array read{sides[0].named->selected(), sides[1].named->selected()};
  for (std::vector<Measurement>& side : read) {
    std::erase_if(side, std::not_fn(&Measurement::ok));
    for (Measurement& measurement : side) reader.apply(measurement);
  }
  std::vector<std::array<Measurement, 2>> pairs;
  for (Measurement& head : read[1]) {
    const auto base = std::ranges::find(read[0], head.id, &Measurement::id);
    if (base != read[0].end()) pairs.push_back({*base, std::move(head)});
  }
  return pairs;
}

std::vector<MatchedBenchmark> match_benchmarks(std::vector<Target>& base, std::vector<Target>& head,
                                               const RunReader& reader) {
  std::vector<MatchedBenchmark> matches;
  std::map<std::string, std::size_t> positions;
  for (const std::size_t side : {1, 0}) {
    for (Target& target : side == 0 ? base : head) {
      for (NamedBenchmarks& named : target.names) {
        const auto [entry, is_new] = positions.emplace(matching_key(named, reader), matches.size());
        if (is_new) matches.emplace_back();
        ListedBenchmark& own = matches[entry->second].sides.at(side);
        if (own.named != nullptr) {
          throw input_error("the aliases make both {} and {} into {}; remove or narrow one",
                            own.target->title_of(*own.named), target.title_of(named), entry->first);
        }
        own = {&target, &named};
      }
    }
  }
  return matches;
}

}  // namespace benched
