#include "benched/os/git_ids.h"

#include <unistd.h>

#include "git_access.h"

namespace benched::os {
namespace {

/// Its commit, and any edits on top of that.
std::string id_of_submodule(const fs::path& folder) {
  const Repository repository = Repository::open(folder);
  const auto head = repository.find_commit("HEAD");
  if (!head) return {};
  const FileIds ids = file_ids_of_working_tree(repository, [](const fs::path&) { return false; });
  if (ids == file_ids_of_commit(repository, head->hash)) return head->hash;
  std::string all;
  for (const auto& [path, id] : ids) all += id + path;
  return sha256(all);
}

}  // namespace

FileIds file_ids_of_commit(const Repository& repository, const std::string& hash) {
  FileIds ids;
  for (auto& [path, entry] : repository.access()->tree_of(hash, true))
    ids.emplace_hint(ids.end(), path, std::move(entry.hash));
  return ids;
}

FileIds file_ids_of_working_tree(const Repository& repository,
                                 const std::function<bool(const fs::path&)>& wants_untracked) {
  const auto head = repository.find_commit("HEAD");
  FileIds ids = head ? file_ids_of_commit(repository, head->hash) : FileIds();
  const auto access = access_to_files(repository);
  Strings regular;
  for (const auto& [file, is_untracked] : access->changed_files()) {
    if (is_untracked && !wants_untracked(file)) continue;
    const std::string name = file.lexically_relative(repository.working_tree());
    std::error_code gone;
    std::string id;
    if (fs::is_symlink(file, gone)) {
      id = access->hash_text(fs::read_symlink(file));
    } else if (os::exists(file / ".git")) {
      id = id_of_submodule(file);
    } else if (fs::is_regular_file(file, gone) && ::access(file.c_str(), R_OK) == 0) {
      regular.push_back(name);
    }
    ids[name] = id;
    if (id.empty()) ids.erase(name);
  }
  const Strings hashes = access->hash_files(regular);
  for (std::size_t i = 0; i < regular.size(); ++i) ids[regular[i]] = hashes.at(i);
  return ids;
}

}  // namespace benched::os
