#include "benched/os/git_ids.h"

#include "benched/base/error.h"
#include "git_handles.h"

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

/// Empty for a file that has gone.
std::string id_on_disk(const Repository& repository, const fs::path& file,
                       const std::string& name) {
  git_oid id;
  if (fs::is_symlink(file)) {
    const std::string target = fs::read_symlink(file);
    git_odb_hash(&id, target.data(), target.size(), GIT_OBJECT_BLOB);
  } else if (os::is_folder(file)) {
    return os::exists(file / ".git") ? id_of_submodule(file) : "";
  } else if (git_repository_hashfile(&id, repository.handle(), file.c_str(), GIT_OBJECT_BLOB,
                                     name.c_str()) != 0) {
    return {};
  }
  return git_oid_tostr_s(&id);
}

}  // namespace

FileIds file_ids_of_commit(const Repository& repository, const std::string& hash) {
  const auto commit = lookup_commit(repository.handle(), hash);
  const auto tree = commit ? acquire(git_commit_tree, git_tree_free, commit.get()) : nullptr;
  const auto add = [](const char* folder, const git_tree_entry* entry, void* all) {
    if (git_tree_entry_type(entry) != GIT_OBJECT_TREE) {
      (*static_cast<FileIds*>(all))[std::string(folder) + git_tree_entry_name(entry)] =
          git_oid_tostr_s(git_tree_entry_id(entry));
    }
    return 0;
  };
  FileIds ids;
  if (!tree || git_tree_walk(tree.get(), GIT_TREEWALK_PRE, add, &ids) != 0)
    throw input_error("cannot read the files of commit {}: {}", hash, last_git_error());
  return ids;
}

FileIds file_ids_of_working_tree(const Repository& repository,
                                 const std::function<bool(const fs::path&)>& wants_untracked) {
  const auto head = repository.find_commit("HEAD");
  FileIds ids = head ? file_ids_of_commit(repository, head->hash) : FileIds();
  const fs::path top = repository.working_tree();
  for (const ChangedFile& file : repository.changed_files()) {
    if (file.is_untracked && !wants_untracked(file.path)) continue;
    const std::string name = file.path.lexically_relative(top);
    if ((ids[name] = id_on_disk(repository, file.path, name)).empty()) ids.erase(name);
  }
  return ids;
}

}  // namespace benched::os
