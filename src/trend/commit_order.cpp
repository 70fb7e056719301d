// A series makes sense only along one line of descent: a branch that forked before a regression and
// was measured after it would look like a recovery. The line follows first parents, so what a merge
// brought in is blamed on the merge. It goes through a merged branch only where that loses no
// measured commit.
#include "benched/trend/commit_order.h"

#include <algorithm>
#include <set>
#include <unordered_set>

#include "benched/os/git_history.h"

namespace benched {
namespace {

/// One state of the code, and the runs that measured it.
struct State {
  /// Empty where the repository does not know it.
  std::string hash;
  Timestamp date;
  std::vector<std::uint32_t> runs;
  /// Whether it is a point of the series, if it lies on the line.
  bool counts = true;
  bool is_aside = false;

  /// A rebase gives many commits the same second.
  [[nodiscard]] auto age() const {
    return std::pair(std::chrono::floor<std::chrono::seconds>(date), runs.front());
  }
};

/// Uncommitted changes are no commit. They count, each for itself, only where they are the rule.
std::vector<State> gather_states(const Report& report,
                                 const std::optional<os::Repository>& repository) {
  const bool takes_dirty =
      2 * std::ranges::count_if(report.runs, &ReportRun::dirty) > std::ssize(report.runs);
  std::vector<State> states;
  std::unordered_map<std::string, std::size_t> known;
  for (std::uint32_t i = 0; i < report.runs.size(); ++i) {
    const ReportRun& run = report.runs[i];
    auto commit =
        repository && !run.revision.empty() ? repository->find_commit(run.revision) : std::nullopt;
    if (commit && !commit->hash.starts_with(run.revision)) commit.reset();
    const std::string revision = commit ? commit->hash : run.revision;
    const auto [place, is_new] = known.try_emplace(
        run.dirty || revision.empty() ? "run " + run.id : revision, states.size());
    if (is_new) {
      states.push_back({commit ? commit->hash : "",
                        commit ? commit->date : run.commit_date.value_or(run.date),
                        {},
                        takes_dirty || !run.dirty});
    }
    states[place->second].runs.push_back(i);
  }
  return states;
}

/// For each commit, the measured ones that lead up to it along first parents.
class Chains {
 public:
  /// Its parents must have been added.
  void add(const std::string& hash, const Strings& parents, bool is_measured, std::size_t weight) {
    std::size_t last = parents.empty() ? 0 : ends_[parents.front()];
    for (const std::string& parent : parents) {
      if (extends(ends_[parent], last)) last = ends_[parent];
    }
    if (is_measured) links_.push_back({hash, last, links_[last].weight + weight});
    ends_[hash] = is_measured ? links_.size() - 1 : last;
  }

  [[nodiscard]] std::size_t weight(const std::string& hash) const {
    return links_[ends_.at(hash)].weight;
  }

  /// Oldest first.
  [[nodiscard]] Strings up_to(const std::string& hash) const {
    Strings chain;
    for (std::size_t link = ends_.at(hash); link != 0; link = links_[link].previous)
      chain.push_back(links_[link].hash);
    std::ranges::reverse(chain);
    return chain;
  }

 private:
  struct Link {
    std::string hash;
    std::size_t previous = 0;
    std::size_t weight = 0;
  };

  [[nodiscard]] bool extends(std::size_t longer, std::size_t shorter) const {
    while (longer > shorter) longer = links_[longer].previous;
    return longer == shorter;
  }

  /// The first stands for the empty chain.
  std::vector<Link> links_{{}};
  std::unordered_map<std::string, std::size_t> ends_;
};

class Lineage {
 public:
  Lineage(const Report& report, const os::Repository& repository, Line line,
          std::vector<State> states)
      : repository_(&repository), line_(line), states_(std::move(states)) {
    Timestamp oldest = Timestamp::max();
    for (const State& state : states_) {
      if (state.hash.empty()) continue;
      tips_.push_back(state.hash);
      oldest = std::min(oldest, state.date);
    }
    if (tips_.empty()) return;
    const auto head = line == Line::through_head ? repository.find_commit("HEAD") : std::nullopt;
    if (head) tips_.push_back(head->hash);
    ancestry_ = os::ancestry_of(repository, tips_, oldest);
    if (head) follow(report, head->hash);
  }

  /// Those that are unknown or aside go between the others by their dates.
  [[nodiscard]] std::vector<State> in_order() const {
    const Strings hashes =
        line_ == Line::all ? os::parents_first(ancestry_, tips_) : heaviest_line();
    std::unordered_map<std::string, std::vector<State>> on_line;
    for (const std::string& hash : hashes) on_line[hash];
    std::vector<State> others;
    for (State state : states_) {
      const auto own = on_line.find(state.hash);
      state.is_aside = state.is_aside || (!state.hash.empty() && own == on_line.end());
      (own != on_line.end() ? own->second : others).push_back(std::move(state));
    }
    std::ranges::stable_sort(others, {}, &State::date);
    std::vector<State> all;
    auto next = others.begin();
    for (const std::string& hash : hashes) {
      for (State& state : on_line[hash]) {
        for (; next != others.end() && next->age() < state.age(); ++next) all.push_back(*next);
        all.push_back(std::move(state));
      }
    }
    all.insert(all.end(), next, others.end());
    return all;
  }

  /// Tells each run that git knows of the nearest measured commits that it descends from.
  void link_parents(Report& report) const {
    // More only matter to the noise of a comparison, which 20 runs tell.
    constexpr std::size_t most_parents = 8;
    std::unordered_map<std::string, std::vector<std::uint32_t>> runs;
    for (const State& state : states_)
      std::ranges::copy(state.runs, std::back_inserter(runs[state.hash]));
    std::unordered_map<std::string, Strings> nearest;
    for (const std::string& hash : os::parents_first(ancestry_, tips_)) {
      Strings ids;
      for (const std::string& parent : ancestry_.at(hash).parents) {
        for (const std::string& id : nearest[parent]) add_once(ids, id);
      }
      ids.resize(std::min(ids.size(), most_parents));
      for (const std::uint32_t run : runs[hash]) report.runs[run].parents = ids;
      nearest[hash] = runs[hash].empty() ? ids : Strings{report.runs[runs[hash].front()].id};
    }
  }

  /// For each commit after the line's start, the rank of the first state that has it.
  [[nodiscard]] std::vector<std::pair<std::string, std::uint32_t>> arrivals(
      const std::vector<State>& line) const {
    Strings hashes;
    std::unordered_map<std::string, std::uint32_t> ranks;
    for (std::uint32_t rank = 0; rank < line.size(); ++rank) {
      if (!line[rank].hash.empty() && ranks.emplace(line[rank].hash, rank).second)
        hashes.push_back(line[rank].hash);
    }
    std::vector<std::pair<std::string, std::uint32_t>> found;
    std::size_t next = 0;
    for (const std::string& hash : os::parents_first(ancestry_, hashes)) {
      if (next > 0) found.emplace_back(hash, ranks.at(hashes[next]));
      if (hash == hashes[next]) ++next;
    }
    return found;
  }

 private:
  /// What HEAD lacks may be newer, or cut off from a shallow clone, or another branch's work. The
  /// branch that it was measured on tells which.
  void follow(const Report& report, const std::string& head) {
    const Strings reached = os::parents_first(ancestry_, {head});
    const std::unordered_set<std::string> behind(reached.begin(), reached.end());
    if (std::ranges::none_of(states_, [&](const State& one) { return behind.contains(one.hash); }))
      return;
    head_ = head;
    std::map<std::string, std::size_t> uses;
    for (const ReportRun& run : report.runs) ++uses[run.branch];
    const std::set<std::string> own{
        "main", "master", repository_->branch(),
        std::ranges::max_element(uses, {}, &decltype(uses)::value_type::second)->first};
    for (State& state : states_) {
      state.is_aside =
          !behind.contains(state.hash) && std::ranges::none_of(state.runs, [&](std::size_t run) {
            const std::string& branch = report.runs[run].branch;
            return branch.empty() ? state.hash.empty() : own.contains(branch);
          });
    }
  }

  [[nodiscard]] Strings heaviest_line() const {
    std::unordered_map<std::string, std::size_t> weights;
    for (const State& state : states_) {
      if (!state.is_aside) weights[state.hash] |= state.counts ? 1U : 0U;
    }
    if (!head_.empty()) weights[head_] += states_.size();
    Chains chains;
    std::unordered_set<std::string> parents;
    const Strings commits = os::parents_first(ancestry_, tips_);
    for (const std::string& hash : commits) {
      const Strings& own = ancestry_.at(hash).parents;
      const auto weight = weights.find(hash);
      chains.add(hash, own, weight != weights.end(), weight != weights.end() ? weight->second : 0);
      parents.insert(own.begin(), own.end());
    }
    // A branch that was merged is no line of its own, unless it is checked out.
    const auto claim = [&](const std::string& hash) {
      return std::pair(!head_.empty() || !parents.contains(hash), chains.weight(hash));
    };
    return commits.empty() ? Strings()
                           : chains.up_to(*std::ranges::max_element(commits.rbegin(),
                                                                    commits.rend(), {}, claim));
  }

  const os::Repository* repository_;
  Line line_;
  std::vector<State> states_;
  Strings tips_;
  os::Ancestry ancestry_;
  /// Empty where the line need not pass through it.
  std::string head_;
};

using Ranks = std::unordered_map<std::string, std::uint32_t>;

/// The runs of one commit, with or without changes to it, stay as they were measured.
void sort_runs(Report& report, const std::vector<State>& states) {
  std::vector<std::size_t> positions(report.runs.size());
  std::unordered_map<std::string, std::size_t> firsts;
  std::vector<std::uint32_t> runs;
  for (const State& state : states) {
    const std::size_t first = state.hash.empty()
                                  ? runs.size()
                                  : firsts.try_emplace(state.hash, runs.size()).first->second;
    for (const std::uint32_t run : state.runs) {
      positions[run] = first;
      report.runs[run].is_aside = state.is_aside;
      runs.push_back(run);
    }
  }
  std::ranges::sort(runs, {}, [&](std::uint32_t run) { return std::pair(positions[run], run); });
  rearrange_runs(report, runs);
}

std::vector<State> points_among(std::vector<State> states) {
  std::erase_if(states, [](const State& state) { return state.is_aside || !state.counts; });
  return states;
}

void add_records(Report& report, const std::vector<RunHeader>& records, Ranks ranks) {
  for (const ReportRun& run : report.runs) {
    if (!run.order) continue;
    ranks.emplace(run.id, *run.order);
    if (!run.revision.empty()) ranks.emplace(run.revision, *run.order);
  }
  for (const RunHeader& record : records) {
    if (!record.accepted) continue;
    auto rank = ranks.find(record.accepted->run_id);
    if (rank == ranks.end()) rank = ranks.find(record.code().revision);
    if (rank != ranks.end())
      report.acceptances.push_back(
          {rank->second, record.accepted->benchmarks, record.accepted->reason});
  }
}

/// For the commits that this clone lacks. Each arrived with the first run that knows of it.
void add_stored_trailers(Report& report, const Ranks& known) {
  std::set<std::string> seen;
  for (const ReportRun& run : report.runs) {
    if (!run.order) continue;
    for (const auto& [hash, globs] : run.accepts) {
      if (known.contains(hash) || !seen.insert(hash).second) continue;
      const auto own = std::ranges::find(report.runs, hash, &ReportRun::revision);
      const ReportRun& first = own != report.runs.end() && own->order ? *own : run;
      report.acceptances.push_back(
          {first.order.value_or(0), split_lines(globs), first.commit_subject});
    }
  }
}

}  // namespace

void order_by_commit(Report& report, const std::optional<os::Repository>& repository, Line line,
                     const std::vector<RunHeader>& acceptances) {
  std::vector<State> states = gather_states(report, repository);
  Ranks ranks;
  std::vector<ReportAcceptance> in_messages;
  if (repository) {
    const Lineage lineage(report, *repository, line, std::move(states));
    states = lineage.in_order();
    lineage.link_parents(report);
    for (const auto& [hash, rank] : lineage.arrivals(points_among(states))) {
      ranks.emplace(hash, rank);
      if (Strings globs = os::trailers_of(*repository, hash, os::accept_trailer); !globs.empty()) {
        in_messages.push_back({rank, std::move(globs),
                               repository->find_commit(hash).value_or(os::Commit{}).subject_line});
      }
    }
  } else {
    std::ranges::stable_sort(states, {}, &State::date);
  }
  const std::vector<State> points = points_among(states);
  for (std::uint32_t rank = 0; rank < points.size(); ++rank) {
    for (const std::size_t run : points[rank].runs) report.runs[run].order = rank;
  }
  sort_runs(report, states);
  if (!repository || repository->is_shallow()) add_stored_trailers(report, ranks);
  add_records(report, acceptances, std::move(ranks));
  std::ranges::move(in_messages, std::back_inserter(report.acceptances));
  std::ranges::stable_sort(report.acceptances, std::greater(), &ReportAcceptance::order);
}

}  // namespace benched
