// A series makes sense only along one line of descent: a branch that forked before a regression and
// was measured after it would look like a recovery. The line is the one with the most measured
// commits. What a merge brought in is then blamed on the merge.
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
  std::vector<std::size_t> runs;

  /// A rebase gives many commits the same second.
  [[nodiscard]] auto age() const { return std::pair(date, runs.front()); }
};

/// Uncommitted changes are no commit. They count, each for itself, only where they are the rule.
std::vector<State> gather_states(const Report& report,
                                 const std::optional<os::Repository>& repository) {
  const bool takes_dirty =
      2 * std::ranges::count_if(report.runs, &ReportRun::dirty) > std::ssize(report.runs);
  std::vector<State> states;
  std::unordered_map<std::string, std::size_t> known;
  for (std::size_t i = 0; i < report.runs.size(); ++i) {
    const ReportRun& run = report.runs[i];
    if (run.dirty && !takes_dirty) continue;
    auto commit =
        repository && !run.revision.empty() ? repository->find_commit(run.revision) : std::nullopt;
    if (commit && !commit->hash.starts_with(run.revision)) commit.reset();
    const std::string revision = commit ? commit->hash : run.revision;
    const auto [place, is_new] = known.try_emplace(
        run.dirty || revision.empty() ? "run " + run.id : revision, states.size());
    if (is_new) {
      states.push_back(
          {commit ? commit->hash : "", commit ? commit->date : run.commit_date.value_or(run.date)});
    }
    states[place->second].runs.push_back(i);
  }
  return states;
}

class Lineage {
 public:
  Lineage(const Report& report, const os::Repository& repository, Line line,
          std::vector<State> states)
      : repository_(&repository), states_(std::move(states)) {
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

  /// The unknown ones go between the others by their dates.
  [[nodiscard]] std::vector<State> in_order() const {
    std::vector<State> unknown;
    std::unordered_map<std::string, std::vector<State>> measured;
    for (const State& state : states_)
      (state.hash.empty() ? unknown : measured[state.hash]).push_back(state);
    std::ranges::stable_sort(unknown, {}, &State::date);
    std::vector<State> line;
    auto next = unknown.begin();
    for (const std::string& hash : heaviest_line(measured)) {
      for (const State& state : measured[hash]) {
        for (; next != unknown.end() && next->age() < state.age(); ++next) line.push_back(*next);
        line.push_back(state);
      }
    }
    line.insert(line.end(), next, unknown.end());
    return line;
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
    std::erase_if(states_, [&](const State& state) {
      return !behind.contains(state.hash) && std::ranges::none_of(state.runs, [&](std::size_t run) {
        const std::string& branch = report.runs[run].branch;
        return branch.empty() ? state.hash.empty() : own.contains(branch);
      });
    });
  }

  [[nodiscard]] Strings heaviest_line(
      const std::unordered_map<std::string, std::vector<State>>& measured) const {
    struct Link {
      std::size_t weight = 0;
      std::string parent;
    };
    std::unordered_map<std::string, Link> links{{"", {}}};
    std::string tip;
    for (const std::string& hash : os::parents_first(ancestry_, tips_)) {
      Link link;
      for (const std::string& parent : ancestry_.at(hash).parents) {
        if (links[parent].weight > link.weight) link = {links[parent].weight, parent};
      }
      link.weight += measured.count(hash) + (hash == head_ ? states_.size() : 0);
      links[hash] = link;
      if (link.weight >= links[tip].weight) tip = hash;
    }
    Strings line;
    for (; !tip.empty(); tip = links[tip].parent) line.push_back(tip);
    std::ranges::reverse(line);
    return line;
  }

  const os::Repository* repository_;
  std::vector<State> states_;
  Strings tips_;
  os::Ancestry ancestry_;
  /// Empty where the line need not pass through it.
  std::string head_;
};

using Ranks = std::unordered_map<std::string, std::uint32_t>;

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

}  // namespace

void order_by_commit(Report& report, const std::optional<os::Repository>& repository, Line line,
                     const std::vector<RunHeader>& acceptances) {
  std::vector<State> states = gather_states(report, repository);
  Ranks ranks;
  std::vector<ReportAcceptance> in_messages;
  if (repository) {
    const Lineage lineage(report, *repository, line, std::move(states));
    states = lineage.in_order();
    for (const auto& [hash, rank] : lineage.arrivals(states)) {
      ranks.emplace(hash, rank);
      if (Strings globs = os::trailers_of(*repository, hash, os::accept_trailer); !globs.empty()) {
        in_messages.push_back({rank, std::move(globs),
                               repository->find_commit(hash).value_or(os::Commit{}).subject_line});
      }
    }
  } else {
    std::ranges::stable_sort(states, {}, &State::date);
  }
  for (std::uint32_t rank = 0; rank < states.size(); ++rank) {
    for (const std::size_t run : states[rank].runs) report.runs[run].order = rank;
  }
  add_records(report, acceptances, std::move(ranks));
  std::ranges::move(in_messages, std::back_inserter(report.acceptances));
  std::ranges::stable_sort(report.acceptances, std::greater(), &ReportAcceptance::order);
}

}  // namespace benched
