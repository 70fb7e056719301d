#include <unordered_set>

#include "benched/base/read_ahead.h"
#include "benched/store/maintenance.h"
#include "unpack.h"

namespace benched {
namespace {

struct Findings {
  Strings intact_runs;
  Strings problems;
};

void check_index(const Backend& backend, const ListedArchive& archive, Verification& result) {
  if (!archive.has_index || !archive.is_present) return;
  std::string problem = archive.index_damage;
  if (problem.empty() && archive.header_of(archive.index.members.front()).empty())
    problem = "its headers cannot be read";
  if (problem.empty()) return;
  result.damage.push_back({backend.title_of(index_of(archive.name)),
                           problem + "; delete this index, and `benched compact` makes a new one"});
}

/// An index may outlive an archive that was merged into another.
void check_absent(const Backend& backend, const ListedArchive& archive,
                  const std::unordered_set<std::string>& intact, Verification& result) {
  const auto& members = archive.index.members;
  const auto lost = std::ranges::count_if(
      members, [&](const Member& member) { return !intact.contains(member.key.run_id); });
  if (lost == 0 && !members.empty()) return;
  result.damage.push_back(
      {backend.title_of(archive.name),
       "it is missing, though its index is there" +
           (lost > 0 ? fmt::format(", and so are {}", count_of(lost, "run")) : "")});
}

Verification verify_listed(Backend& backend, const Catalog& catalog, Sink& sink) {
  Verification result;
  std::vector<StoredFile> files;
  for (const Copy& copy : catalog.copies()) {
    if (copy.archive == nullptr) files.emplace_back(copy);
  }
  result.documents = files.size();
  for (const ListedArchive& archive : catalog.archives()) {
    check_index(backend, archive, result);
    if (archive.is_present && !catalog.strangers().contains(archive.name))
      files.emplace_back(archive);
  }
  result.archives = files.size() - result.documents;
  prefetch(backend, files);
  ReadAhead<Findings> reader(files.size(), [&](std::size_t index) {
    Findings found;
    found.problems = files[index].unpack(backend, [&](const IntactDocument& one) {
      found.intact_runs.push_back(one.header.run_id);
    });
    return found;
  });
  std::unordered_set<std::string> intact;
  for (const StoredFile& file : files) {
    const Findings found = reader.next();
    intact.insert(found.intact_runs.begin(), found.intact_runs.end());
    for (const std::string& problem : found.problems)
      result.damage.push_back({backend.title_of(file.name), problem});
  }
  for (const ListedArchive& archive : catalog.archives()) {
    if (!archive.is_present) check_absent(backend, archive, intact, result);
    if (archive.is_present && !archive.has_index && archive.damage.empty())
      sink.note(backend.title_of(archive.name) + " has no index; `benched compact` makes one");
  }
  for (const auto& [name, cause] : catalog.strangers())
    result.damage.push_back({backend.title_of(name), cause});
  result.runs = intact.size();
  return result;
}

}  // namespace

Verification verify(const Config& config, Sink& sink) {
  const auto backend = open_backend(config, config.results, Store::Use::read, sink);
  backend->forget_downloads();
  for (std::string last_vanished;;) {
    try {
      return verify_listed(*backend, *Catalog::of(*backend), sink);
    } catch (const Vanished& file) {
      if (std::exchange(last_vanished, file.what()) == file.what())
        throw input_error("{} is listed, and cannot be found", file.what());
    }
  }
}

}  // namespace benched
