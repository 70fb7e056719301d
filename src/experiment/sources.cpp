#include "sources.h"

#include "benched/base/enum_names.h"
#include "benched/base/error.h"
#include "benched/base/hash.h"
#include "benched/os/secrets.h"

namespace benched {
namespace {

std::string hash_for(const Source& source, Mirrors& mirrors) {
  const std::string url = os::without_credentials(source.repository);
  if (source.repository.starts_with('/') && !os::exists(source.repository))
    throw input_error("there is no repository {}", url);
  if (source.pin != Pin::commit) {
    const std::string reference = source.pin == Pin::pr ? "refs/pull/" + source.pinned + "/head"
                                                        : "refs/heads/" + source.pinned;
    if (const auto hash = mirrors.ask(source.repository, reference)) return *hash;
    throw input_error("{} has no {}", url, reference);
  }
  if (source.repository.starts_with('/')) {
    if (const auto commit = os::Repository::open(source.repository).find_commit(source.pinned))
      return commit->hash;
    throw input_error("{} has no commit {}", url, source.pinned);
  }
  if (is_hexadecimal(source.pinned)) return to_lower(source.pinned);
  // Only --source can name a commit so.
  for (const std::string prefix : {"refs/tags/", "refs/heads/", ""}) {
    if (const auto hash = mirrors.ask(source.repository, prefix + source.pinned)) return *hash;
  }
  throw input_error("{} has no tag or branch {}", url, source.pinned);
}

}  // namespace

Commits resolve_sources(const ExperimentPlan& plan, Mirrors& mirrors, Fetch fetch, Sink& sink) {
  std::map<std::tuple<std::string, Pin, std::string>, os::Commit> resolved;
  Commits commits;
  for (const RunPlan& run : plan.runs) {
    commits.emplace_back();
    for (const auto& entry : run.sources) {
      const Source& source = entry.second;
      os::Commit& commit = resolved[{source.repository, source.pin, source.pinned}];
      at_place(fmt::format("the source '{}' of the run '{}'", entry.first, run.name), [&] {
        if (!commit.hash.empty()) return;
        commit.hash = hash_for(source, mirrors);
        if (fetch == Fetch::yes)
          commit = mirrors.with_commit(source.repository, commit.hash)
                       .find_commit(commit.hash)
                       .value_or(commit);
      });
      if (fetch == Fetch::no && source.pin == Pin::commit && !source.repository.starts_with('/'))
        sink.note("whether a remote has a commit shows only when `run` fetches it");
      commits.back()[entry.first] = commit;
      sink.note(fmt::format("{}: {} is {}, {} {} of {}", run.name, entry.first, commit.hash,
                            name_of(source.pin), source.pinned,
                            os::without_credentials(source.repository)));
    }
  }
  return commits;
}

std::string branch_of(const Source& source) {
  if (source.pin == Pin::pr) return "pull/" + source.pinned;
  return source.pin == Pin::branch ? source.pinned : "";
}

}  // namespace benched
