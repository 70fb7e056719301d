#include <git2.h>
#include <unistd.h>

#include <array>

#include "benched/base/error.h"
#include "git_access.h"

namespace benched::os {
namespace {

/// Calls a libgit2 function that hands out an object through its first argument. Null on failure.
template <class Object, class... Parameters, class... Arguments>
std::shared_ptr<Object> acquire(int (*function)(Object**, Parameters...), void (*release)(Object*),
                                Arguments... arguments) {
  Object* object = nullptr;
  if (function(&object, arguments...) != 0) return nullptr;
  return {object, release};
}

std::string text_or_empty(const char* text) { return text != nullptr ? text : ""; }

std::string take_buffer(git_buf& buffer) {
  std::string text = text_or_empty(buffer.ptr);
  git_buf_dispose(&buffer);
  return text;
}

std::string last_git_error() {
  const git_error* error = git_error_last();
  return error != nullptr ? error->message : "unknown error";
}

Error git_failure(std::string_view action) {
  return system_error("git cannot {}: {}", action, last_git_error());
}

git_oid id_of(const std::string& hash) {
  git_oid id{};
  git_oid_fromstr(&id, hash.c_str());
  return id;
}

Timestamp date_of(const git_commit* commit) {
  return Timestamp(std::chrono::seconds(git_commit_time(commit)));
}

class LibraryAccess final : public GitAccess {
 public:
  explicit LibraryAccess(std::shared_ptr<git_repository> repository)
      : repository_(std::move(repository)) {
    git_folder = real_path(git_repository_path(get()));
    common_folder = real_path(git_repository_commondir(get()));
    if (git_repository_is_bare(get()) == 0) working_tree = real_path(git_repository_workdir(get()));
  }

  std::optional<Commit> find_commit(const std::string& revision) override {
    const auto named = acquire(git_revparse_single, git_object_free, get(), revision.c_str());
    if (!named) return std::nullopt;
    const auto peeled = acquire(git_object_peel, git_object_free, named.get(), GIT_OBJECT_COMMIT);
    if (!peeled) return std::nullopt;
    auto* commit = reinterpret_cast<git_commit*>(peeled.get());
    return Commit{git_oid_tostr_s(git_commit_id(commit)), date_of(commit),
                  text_or_empty(git_commit_summary(commit))};
  }

  std::optional<Ancestor> ancestor(const std::string& hash) override {
    const auto commit = lookup(hash);
    if (!commit) return std::nullopt;
    Ancestor found{date_of(commit.get())};
    for (unsigned i = 0; i < git_commit_parentcount(commit.get()); ++i)
      found.parents.emplace_back(git_oid_tostr_s(git_commit_parent_id(commit.get(), i)));
    return found;
  }

  std::string message(const std::string& hash) override {
    const auto commit = lookup(hash);
    return commit ? text_or_empty(git_commit_message(commit.get())) : "";
  }

  std::string describe() override {
    const auto head = acquire(git_revparse_single, git_object_free, get(), "HEAD");
    if (!head) return {};
    git_describe_options options;
    git_describe_options_init(&options, GIT_DESCRIBE_OPTIONS_VERSION);
    options.describe_strategy = GIT_DESCRIBE_TAGS;
    const auto result =
        acquire(git_describe_commit, git_describe_result_free, head.get(), &options);
    git_buf buffer{};
    if (result) git_describe_format(&buffer, result.get(), nullptr);
    return take_buffer(buffer);
  }

  std::string symbolic_target(const std::string& reference) override {
    const auto link = acquire(git_reference_lookup, git_reference_free, get(), reference.c_str());
    return link ? text_or_empty(git_reference_symbolic_target(link.get())) : "";
  }

  std::string tip_of(const std::string& reference) override {
    git_oid id;
    const int result = git_reference_name_to_id(&id, get(), reference.c_str());
    if (result != 0 && result != GIT_ENOTFOUND) throw git_failure("read " + reference);
    return result == 0 ? git_oid_tostr_s(&id) : "";
  }

  std::string upstream_remote(const std::string& branch) override {
    git_buf buffer{};
    git_branch_upstream_remote(&buffer, get(), ("refs/heads/" + branch).c_str());
    return take_buffer(buffer);
  }

  std::string remote_url(const std::string& name) override {
    const auto remote = acquire(git_remote_lookup, git_remote_free, get(), name.c_str());
    return remote ? text_or_empty(git_remote_url(remote.get())) : "";
  }

  Strings remotes() override { return names(git_remote_list); }
  Strings tag_names() override { return names(git_tag_list); }

  bool is_checked_out(const std::string& branch) override {
    const auto found =
        acquire(git_branch_lookup, git_reference_free, get(), branch.c_str(), GIT_BRANCH_LOCAL);
    return found && git_branch_is_checked_out(found.get()) == 1;
  }

  Tree tree_of(const std::string& commit, bool is_recursive) override {
    const auto found = lookup(commit);
    const auto top = found ? acquire(git_commit_tree, git_tree_free, found.get()) : nullptr;
    std::pair<Tree, bool> walk({}, is_recursive);
    const auto add = [](const char* folder, const git_tree_entry* entry, void* state) {
      auto& [tree, enters] = *static_cast<std::pair<Tree, bool>*>(state);
      if (enters && git_tree_entry_type(entry) == GIT_OBJECT_TREE) return 0;
      tree[std::string(folder) + git_tree_entry_name(entry)] = {
          git_oid_tostr_s(git_tree_entry_id(entry)), git_tree_entry_filemode(entry)};
      return 1;
    };
    if (!top || git_tree_walk(top.get(), GIT_TREEWALK_PRE, add, &walk) < 0)
      throw git_failure("read the commit " + commit);
    return walk.first;
  }

  std::vector<ChangedFile> changed_files() override {
    git_status_options options;
    git_status_options_init(&options, GIT_STATUS_OPTIONS_VERSION);
    options.flags = GIT_STATUS_OPT_INCLUDE_UNTRACKED | GIT_STATUS_OPT_RECURSE_UNTRACKED_DIRS;
    const auto list = acquire(git_status_list_new, git_status_list_free, get(), &options);
    const auto index = acquire(git_repository_index, git_index_free, get());
    if (!list || !index)
      throw input_error("cannot read the git status without the git program: {}", last_git_error());
    std::vector<ChangedFile> files;
    for (std::size_t i = 0; i < git_status_list_entrycount(list.get()); ++i) {
      const git_status_entry* entry = git_status_byindex(list.get(), i);
      const char* path =
          (entry->index_to_workdir != nullptr ? entry->index_to_workdir : entry->head_to_index)
              ->new_file.path;
      // libgit2 takes what a sparse checkout leaves out for deleted.
      const git_index_entry* indexed = git_index_get_bypath(index.get(), path, 0);
      if (indexed == nullptr || (indexed->flags_extended & GIT_INDEX_ENTRY_SKIP_WORKTREE) == 0)
        files.push_back({working_tree / path, entry->status == GIT_STATUS_WT_NEW});
    }
    return files;
  }

  Strings hash_files(const Strings& names) override {
    Strings hashes;
    for (const std::string& name : names) {
      git_oid id;
      if (git_repository_hashfile(&id, get(), (working_tree / name).c_str(), GIT_OBJECT_BLOB,
                                  name.c_str()) != 0)
        throw git_failure("read " + name);
      hashes.emplace_back(git_oid_tostr_s(&id));
    }
    return hashes;
  }

  std::string hash_text(const std::string& content) override {
    git_oid id;
    git_odb_hash(&id, content.data(), content.size(), GIT_OBJECT_BLOB);
    return git_oid_tostr_s(&id);
  }

  bool has_object(const std::string& hash) override {
    const auto objects = acquire(git_repository_odb, git_odb_free, get());
    const git_oid id = id_of(hash);
    return objects && git_odb_exists(objects.get(), &id) == 1;
  }

  std::string read_blob(const std::string& hash) override {
    const git_oid id = id_of(hash);
    const auto blob = acquire(git_blob_lookup, git_blob_free, get(), &id);
    if (!blob) throw git_failure("read a file");
    return {static_cast<const char*>(git_blob_rawcontent(blob.get())),
            git_blob_rawsize(blob.get())};
  }

  std::string write_blob(std::string_view content) override {
    git_oid id;
    if (git_blob_create_from_buffer(&id, get(), content.data(), content.size()) != 0)
      throw git_failure("store a file");
    return git_oid_tostr_s(&id);
  }

  std::string write_commit(const Tree& tree, const Strings& parents,
                           const std::string& message) override {
    auto author = acquire(git_signature_default, git_signature_free, get());
    if (!author)
      author = acquire(git_signature_now, git_signature_free, stand_in_name, stand_in_email);
    std::vector<std::shared_ptr<git_commit>> owned;
    std::vector<const git_commit*> earlier;
    for (const std::string& parent : parents)
      earlier.push_back(owned.emplace_back(lookup(parent)).get());
    const auto top = write_tree(tree);
    git_oid id;
    if (!top || contains(earlier, nullptr) ||
        git_commit_create(&id, get(), nullptr, author.get(), author.get(), nullptr,
                          (message + "\n").c_str(), top.get(), earlier.size(), earlier.data()) != 0)
      throw git_failure("commit");
    return git_oid_tostr_s(&id);
  }

  bool move_reference(const std::string& reference, const std::string& from,
                      const std::string& to) override {
    const auto change = acquire(git_transaction_new, git_transaction_free, get());
    const Stopwatch waited;
    while (const int result = git_transaction_lock_ref(change.get(), reference.c_str())) {
      if (result != GIT_ELOCKED || waited.seconds() > longest_lock_seconds)
        throw git_failure("lock " + reference);
      usleep(5000);
    }
    if (tip_of(reference) != from) return false;
    const git_oid id = id_of(to);
    if (git_transaction_set_target(change.get(), reference.c_str(), &id, nullptr, "benched") != 0 ||
        git_transaction_commit(change.get()) != 0)
      throw git_failure("update " + reference);
    return true;
  }

 private:
  [[nodiscard]] git_repository* get() const { return repository_.get(); }

  [[nodiscard]] std::shared_ptr<git_commit> lookup(const std::string& hash) const {
    const git_oid id = id_of(hash);
    return acquire(git_commit_lookup, git_commit_free, get(), &id);
  }

  Strings names(int (*list_them)(git_strarray*, git_repository*)) const {
    git_strarray list{};
    list_them(&list, get());
    Strings all(list.strings, list.strings + list.count);
    git_strarray_dispose(&list);
    return all;
  }

  [[nodiscard]] std::shared_ptr<git_tree> write_tree(const Tree& tree) const {
    const auto builder = acquire(git_treebuilder_new, git_treebuilder_free, get(), nullptr);
    for (const auto& [name, entry] : tree) {
      const git_oid id = id_of(entry.hash);
      if (!builder || git_treebuilder_insert(nullptr, builder.get(), name.c_str(), &id,
                                             static_cast<git_filemode_t>(entry.mode)) != 0)
        throw git_failure("add " + name);
    }
    git_oid id;
    if (git_treebuilder_write(&id, builder.get()) != 0) throw git_failure("write a tree");
    return acquire(git_tree_lookup, git_tree_free, get(), &id);
  }

  std::shared_ptr<git_repository> repository_;
};

/// Done on first use, because loading the certificate store takes longer than a whole query.
void initialize_library() {
  [[maybe_unused]] static const bool initialized = [] {
    git_libgit2_init();
    // The ownership check guards against hooks and helpers, and libgit2 runs neither.
    git_libgit2_opts(GIT_OPT_SET_OWNER_VALIDATION, 0);
    git_libgit2_opts(GIT_OPT_ENABLE_FSYNC_GITDIR, 1);
    std::array extensions{"partialclone", "worktreeconfig", "preciousobjects"};
    git_libgit2_opts(GIT_OPT_SET_EXTENSIONS, extensions.data(), extensions.size());
    return true;
  }();
}

}  // namespace

std::shared_ptr<GitAccess> open_with_libgit2(const fs::path& path) {
  initialize_library();
  if (auto repository = acquire(git_repository_open, git_repository_free, path.c_str()))
    return std::make_shared<LibraryAccess>(std::move(repository));
  throw input_error("{}", last_git_error());
}

bool is_branch_name(const std::string& name) {
  initialize_library();
  int is_valid = 0;
  return git_branch_name_is_valid(&is_valid, name.c_str()) == 0 && is_valid != 0;
}

}  // namespace benched::os
