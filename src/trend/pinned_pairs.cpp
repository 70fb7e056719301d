#include "pinned_pairs.h"

#include <algorithm>
#include <unordered_map>

#include "benched/analysis/comparison.h"
#include "benched/analysis/rounds.h"
#include "benched/base/hash.h"
#include "benched/checkout/revisions.h"

namespace benched {
namespace {

/// Its revision, or for an executable or a folder what the user called it.
std::string name_of_base(const RunHeader& base) {
  return base.suite.revision.empty() ? base.pair.value_or(Pair{}).title : base.code().revision;
}

struct StoredPair {
  const RunHeader* base;
  const RunHeader* head;
  std::string name;
};

std::string commonest_base(const std::vector<StoredPair>& pairs) {
  std::unordered_map<std::string, std::size_t> uses;
  for (const StoredPair& pair : pairs) ++uses[pair.name];
  return std::ranges::max_element(pairs, {}, [&](const auto& one) { return uses[one.name]; })->name;
}

std::string named_base(const std::vector<StoredPair>& pairs, const std::string& text,
                       const Config& config) {
  const auto commit = Revisions(config).find(text);
  for (const StoredPair& pair : pairs) {
    if (commit ? pair.name == commit->hash
               : pair.base->pair.value_or(Pair{}).title == text ||
                     (text.size() >= 4 && pair.name.starts_with(text)))
      return pair.name;
  }
  throw input_error("--pinned: no stored pair has '{}' as its base; the most common is {}", text,
                    short_revision(commonest_base(pairs)));
}

std::set<std::string> first_commits_of_series(const Report& report) {
  std::set<std::string> commits;
  for (const ReportBenchmark& benchmark : report.benchmarks) {
    for (const Series& series : benchmark.series) {
      if (!series.points.empty())
        commits.insert(report.runs[series.points.runs().front()].revision);
    }
  }
  return commits;
}

}  // namespace

PinnedPairs::PinnedPairs(History& history, const Filter& filter,
                         const std::optional<std::string>& pinned, const Config& config, Sink& sink)
    : history_(&history) {
  const std::vector<RunHeader> headers = history.headers_of(RunKind::paired, unreadable_);
  std::unordered_map<std::string, const RunHeader*> sides;
  for (const RunHeader& header : headers) sides[header.run_id] = &header;
  std::vector<StoredPair> pairs;
  for (const RunHeader& head : headers) {
    if (!head.pair || head.pair->side != PairSide::head || !filter.accepts(head)) continue;
    if (const auto base = sides.find(head.pair->partner); base != sides.end())
      pairs.push_back({base->second, &head, name_of_base(*base->second)});
  }
  if (pairs.empty()) {
    sink.warn("--relative found no pair; run `benched ab PINNED HEAD` for each commit");
    return;
  }
  const std::string name = pinned ? named_base(pairs, *pinned, config) : commonest_base(pairs);
  title_ = short_revision(name);
  if (!pinned) newer_others_ = std::ranges::find(pairs, name, &StoredPair::name) - pairs.begin();
  const std::size_t others =
      std::erase_if(pairs, [&](const auto& one) { return one.name != name; });
  sink.note(fmt::format("values are ratios to {}{}", title_,
                        others == 0
                            ? ""
                            : fmt::format(", leaving out {} with another base; --pinned chooses",
                                          count_of(others, "pair"))));
  std::unordered_map<std::string, const StoreEntry*> entries;
  for (const StoreEntry& entry : history.entries()) entries[entry.key.run_id] = &entry;
  for (const StoredPair& pair : pairs) {
    const Entries both{entries.at(pair.base->run_id), entries.at(pair.head->run_id)};
    for (const StoreEntry* side : both) {
      if (&pair == &pairs.front() && side->key.status != RunStatus::success)
        newer_failure_ = side->key;
    }
    if (std::ranges::all_of(both, [&](const StoreEntry* side) {
          return contains(filter.statuses, side->key.status);
        }))
      entries_.insert(entries_.end(), both.begin(), both.end());
  }
}

std::vector<Error> PinnedPairs::each_ratio(const std::function<bool(Run)>& take) {
  Run base;
  std::vector<Error> unreadable = history_->read_each(entries_, SIZE_MAX, [&](const Run& /*run*/) {
    return [&](const Run& run) {
      const Pair pair = run.header.pair.value_or(Pair{});
      if (pair.side == PairSide::head)
        return pair.partner != base.header.run_id || take(relative_to(base, run));
      base = run;
      return true;
    };
  });
  unreadable.insert(unreadable.end(), unreadable_.begin(), unreadable_.end());
  return unreadable;
}

std::vector<Bridge> find_bridges(History& history, const Report& report) {
  if (report.contexts.size() < 2) return {};
  const std::set<std::string> first_commits = first_commits_of_series(report);
  if (first_commits.empty()) return {};
  std::vector<Error> unreadable;
  std::vector<Bridge> bridges;
  const auto load = [&](const std::string& id) {
    const auto& entries = history.entries();
    const auto found =
        std::ranges::find(entries, id, [](const StoreEntry& one) { return one.key.run_id; });
    return found == entries.end() ? Run{} : history.load(*found);
  };
  for (const RunHeader& head : history.headers_of(RunKind::paired, unreadable)) {
    if (!head.pair || head.pair->side != PairSide::head || head.code().dirty == true ||
        !first_commits.contains(head.code().revision))
      continue;
    const Run base = load(head.pair->partner);
    if (base.measurements.empty() || base.header.code().dirty == true) continue;
    Bridge bridge{base.header.code().revision, head.code().revision};
    for (const Row& row : compare_runs(base, load(head.run_id), {}, {.metrics = {Metric{}}}).rows) {
      if (row.ratio && row.verdict != Verdict::inconclusive)
        bridge.ratios[row.id] = is_change(row.verdict) ? *row.ratio : 1;
    }
    bridges.push_back(std::move(bridge));
  }
  return bridges;
}

}  // namespace benched
