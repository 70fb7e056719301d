#include "benched/trend/newest_runs.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "benched/analysis/missing.h"
#include "benched/os/git_history.h"
#include "benched/project/sources.h"
#include "benched/stats/levels.h"
#include "benched/trend/builder.h"

namespace benched {
namespace {

/// For each run from that commit on, the contexts and executables that it has.
using Places = std::set<std::pair<std::size_t, std::string>>;

std::map<std::uint32_t, Places> places_since(const Report& report, std::uint32_t order) {
  std::map<std::uint32_t, Places> places;
  for (const ReportBenchmark& benchmark : report.benchmarks) {
    for (const Series& series : benchmark.series) {
      for (const std::uint32_t run : series.points.runs()) {
        if (report.runs[run].order >= order)
          places[run].emplace(series.context, benchmark.identity.group);
      }
    }
  }
  return places;
}

bool overlap(const Places& one, const Places& other) {
  return std::ranges::any_of(one, [&](const auto& place) { return other.contains(place); });
}

}  // namespace

std::uint32_t newest_order(const Report& report) {
  std::uint32_t newest = 0;
  for (const ReportRun& run : report.runs) newest = std::max(newest, run.order.value_or(0));
  return newest;
}

Strings accepted_since(const Report& report, std::uint32_t order) {
  Strings globs;
  for (const ReportAcceptance& acceptance : report.acceptances) {
    if (acceptance.order <= order) continue;
    std::ranges::copy(acceptance.benchmarks.empty() ? Strings{"*"} : acceptance.benchmarks,
                      std::back_inserter(globs));
  }
  return globs;
}

std::optional<RunKey> newer_failure(History& history, const Report& report) {
  const std::uint32_t newest = newest_order(report);
  // Hosted runners have no names and differ from job to job, so they count as one.
  std::set<std::string> successful_machines;
  std::optional<std::string> successful_revision;
  // A success off the line makes up only for failures of the same kind of work.
  std::set<std::pair<std::string, std::optional<bool>>> successful_aside;
  for (const StoreEntry& entry : history.entries()) {
    const bool has_failed = entry.key.status != RunStatus::success;
    try {
      if (!is_current(entry) || !history.filter().accepts(history.header(entry))) continue;
      const RunHeader& header = history.header(entry);
      const std::string machine = header.machine.named ? header.machine.id : "";
      const std::string& revision = header.code().revision;
      const std::pair work(header.code().branch, header.code().dirty);
      if (has_failed) {
        if (!successful_machines.contains(machine) && !successful_aside.contains(work) &&
            successful_revision.value_or(revision) == revision)
          return entry.key;
        continue;
      }
      const auto run =
          std::ranges::find(std::views::reverse(report.runs), header.run_id, &ReportRun::id);
      if (run.base() == report.runs.begin()) break;
      if (!run->order) {
        successful_aside.insert(work);
        continue;
      }
      if (run->order < newest) break;
      successful_machines.insert(machine);
      successful_revision = revision;
    } catch (const Error& error) {
      rethrow_unless_damage(error);
      if (has_failed) return entry.key;
    }
  }
  return std::nullopt;
}

std::size_t count_newer_dirty_commits(const Report& report) {
  std::set<std::string> revisions;
  for (const ReportRun& run : std::views::reverse(report.runs)) {
    if (run.order) {
      revisions.erase(run.revision);
      break;
    }
    if (run.dirty && !run.is_aside) revisions.insert(run.revision);
  }
  return revisions.size();
}

std::optional<std::string> unmeasured_commits(const Config& config, const Filter& filter,
                                              const Report& report) {
  const auto newest =
      std::ranges::find(report.runs.rbegin(), report.runs.rend(), false, &ReportRun::is_aside);
  if (newest == report.runs.rend() || newest->revision.empty() || filter.branches.size() > 1)
    return std::nullopt;
  const auto repository = os::Repository::discover(config.folder_of(config.subject));
  if (!repository) return std::nullopt;
  const auto tip = repository->find_here_or_at_origin(
      filter.branches.empty() ? "HEAD" : filter.branches.front());
  if (!tip) return std::nullopt;
  const std::string start = fmt::format("the newest run is of {}", newest->place());
  const auto measured = repository->find_commit(newest->revision);
  if (!measured) {
    const bool is_cut_off = repository->is_shallow() && !newest->commit_url.empty() &&
                            newest->commit_url == commit_url_of(repository->remote_url());
    return is_cut_off
               ? std::optional(fmt::format("{}, and {} has none", start, short_hash(tip->hash)))
               : std::nullopt;
  }
  const Strings later = os::commits_between(*repository, measured->hash, tip->hash);
  if (later.empty() || digest_of_commit(*repository, measured->hash, config) ==
                           digest_of_commit(*repository, tip->hash, config))
    return std::nullopt;
  return fmt::format("{}, and the sources changed in the {} after it", start,
                     count_of(later.size(), "commit"));
}

Strings recently_missing(History& history, const Report& report, Policy policy) {
  const std::uint32_t newest = newest_order(report);
  const std::uint32_t oldest = newest - std::min<std::uint32_t>(newest, stats::shortest_level);
  const auto places = places_since(report, oldest);
  std::ranges::copy(accepted_since(report, oldest), std::back_inserter(policy.accepted));
  const Selection& wanted = history.filter().benchmarks;
  const auto load = [&](std::uint32_t run) {
    const Run* found = history.find(report.runs[run].id);
    return found != nullptr ? narrowed(*found, wanted) : Run{};
  };
  std::set<std::string> losses;
  Places checked;
  for (const auto& [head, own] : std::views::reverse(places)) {
    if (report.runs[head].order != newest || overlap(own, checked)) continue;
    checked.insert(own.begin(), own.end());
    const Run after = load(head);
    std::set<std::optional<std::uint32_t>> commits{newest};
    for (const auto& [base, earlier] : std::views::reverse(places)) {
      if (!overlap(own, earlier) || !commits.insert(report.runs[base].order).second) continue;
      const Run before = load(base);
      for (std::string& loss : missing_from_head(before, after, {before, after}, policy))
        losses.insert(std::move(loss));
    }
  }
  return {losses.begin(), losses.end()};
}

}  // namespace benched
