#include "benched/checkout/git_checkout.h"

#include "benched/os/git_program.h"
#include "submodules.h"

namespace benched {
namespace {

constexpr std::string_view submodule_mode = "160000 ";

/// "MODE HASH" by path. A file with a conflict has none.
using IndexEntries = std::map<std::string, std::string>;

/// `unwatched` gets those that `git status` has been told not to look at.
IndexEntries read_index(const os::Git& git, Strings* unwatched = nullptr) {
  IndexEntries entries;
  // "TAG MODE HASH STAGE\tPATH"
  for (const std::string& record : git.records({"ls-files", "-z", "-v", "--stage"})) {
    const std::size_t tab = record.find('\t');
    if (record[tab - 1] == '0') entries[record.substr(tab + 1)] = record.substr(2, tab - 4);
    if (unwatched != nullptr && record[0] != 'H') unwatched->push_back(record.substr(tab + 1));
  }
  return entries;
}

IndexEntries attribute_files(IndexEntries entries) {
  std::erase_if(entries, [](const auto& entry) {
    return fs::path(entry.first).filename() != ".gitattributes";
  });
  return entries;
}

std::string config_value(const fs::path& path) {
  return '"' + replace_all(replace_all(path.native(), "\\", "\\\\"), "\"", "\\\"") + '"';
}

class Checkout {
 public:
  Checkout(SourceTree tree, fs::path folder, Mirrors& mirrors)
      : tree_(std::move(tree)),
        folder_(std::move(folder)),
        own_(folder_ / ".git"),
        mirrors_(&mirrors),
        source_(mirrors.launcher(), tree_.repository.git_folder(), tree_.repository.working_tree()),
        git_(mirrors.launcher(), own_, folder_) {
    git_.log_in(tree_.url);
  }

  void make(CheckedOut& result) {
    borrow_repository();
    const auto head = tree_.repository.find_commit(tree_.commit.value_or("HEAD"));
    if (head) git_.run({"update-ref", "--no-deref", "HEAD", head->hash});
    const IndexEntries entries = update_files(tree_.commit ? *tree_.commit : snapshot());
    result.tops.push_back(folder_);
    std::optional<Submodules> submodules;
    for (const auto& [path, entry] : entries) {
      if (!entry.starts_with(submodule_mode)) {
        result.files[folder_ / path] = entry;
        continue;
      }
      if (!submodules) submodules.emplace(tree_, git_);
      if (auto inner =
              submodules->source_of(path, entry.substr(submodule_mode.size()), *mirrors_)) {
        Checkout(std::move(*inner), folder_ / path, *mirrors_).make(result);
      } else {
        result.files[folder_ / path] = "empty";
      }
    }
  }

 private:
  /// As `git clone --shared`, which would not share a shallow repository. The source's config is
  /// included and not copied: filters and remotes need it, and it may hold passwords. That of
  /// another user could run any program, so it is left out.
  void borrow_repository() {
    const fs::path common = tree_.repository.common_folder();
    const std::string format = source_.answer({"rev-parse", "--show-object-format"});
    const fs::path included = tree_.repository.is_trusted() ? common / "config" : "/dev/null";
    const std::string source = common.native() + format + included.native();
    if (os::try_read_file(own_ / "source") != source) {
      fs::remove_all(own_);
      os::create_folders(folder_);
      os::Git maker(mirrors_->launcher(), folder_);
      maker.setting.variables["GIT_DEFAULT_REF_FORMAT"] = "files";
      maker.run({"init", "--quiet", "--template=", "--object-format=" + format});
      os::append_file(
          own_ / "config",
          fmt::format(
              "[include]\npath = {}\n[core]\nbare = false\nhooksPath = {}\nsparseCheckout = false\n"
              "splitIndex = false\nfsmonitor = false\n[index]\nsparse = false\n"
              "[submodule]\nrecurse = false\n[gc]\nauto = 0\n[maintenance]\nauto = false\n",
              config_value(included), config_value(own_ / "hooks")));
      os::create_folders(own_ / "info");
      os::write_file(own_ / "objects/info/alternates", (common / "objects").native() + "\n");
      os::write_file(own_ / "source", source);
    }
    // benched holds the folder, so a lock is from a git that was killed.
    for (const char* name : {"index.lock", "HEAD.lock", "shallow", "info/attributes"})
      fs::remove(own_ / name);
    for (const char* name : {"shallow", "info/attributes"}) {
      if (const auto text = os::try_read_file(common / name)) os::write_file(own_ / name, *text);
    }
    os::write_file(own_ / "packed-refs",
                   source_.output({"for-each-ref", "--format=%(objectname) %(refname)",
                                   "refs/heads", "refs/remotes", "refs/tags"}));
  }

  /// The tree that a commit of all edits would have. Its objects go into the checkout's repository.
  std::string snapshot() {
    const fs::path top = tree_.repository.working_tree();
    Strings unwatched;
    std::string staged;
    for (const auto& [path, entry] : read_index(source_, &unwatched))
      staged += fmt::format("{}\t{}", entry, path) + '\0';
    std::string edited;
    for (const std::string& path : unwatched) {
      if (os::exists(top / path)) edited += path + '\0';
    }
    for (const auto& [file, is_untracked] : tree_.repository.changed_files()) {
      const bool is_repository = !file.has_filename();
      if (!is_untracked || (!is_repository && tree_.wants_untracked(file)))
        edited += file.lexically_relative(top).native() + '\0';
    }
    os::Git stager(mirrors_->launcher(), own_, top);
    const os::TemporaryFolder scratch(own_);
    stager.setting.variables["GIT_INDEX_FILE"] = scratch.path() / "index";
    stager.configure("core.safecrlf", "false")
        .configure("core.fileMode", source_.answer({"config", "--default=true", "core.fileMode"}));
    stager.run({"update-index", "-z", "--index-info"}, staged);
    stager.run({"update-index", "--add", "--remove", "--replace", "-z", "--stdin"}, edited);
    return trim(stager.output({"write-tree", "--missing-ok"}));
  }

  IndexEntries update_files(const std::string& tree) {
    const IndexEntries before = os::exists(own_ / "index") ? read_index(git_) : IndexEntries();
    git_.run({"read-tree", "--reset", "-u", tree});
    IndexEntries after = read_index(git_);
    // Git does not convert a file again when only its attributes change.
    if (!before.empty() && attribute_files(after) != attribute_files(before)) {
      fs::remove(own_ / "index");
      git_.run({"read-tree", "--reset", "-u", tree});
    }
    return after;
  }

  SourceTree tree_;
  fs::path folder_;
  fs::path own_;
  Mirrors* mirrors_;
  os::Git source_;
  os::Git git_;
};

}  // namespace

void check_out(const SourceTree& tree, const fs::path& folder, Mirrors& mirrors,
               CheckedOut& result) {
  Checkout(tree, os::real_path(folder), mirrors).make(result);
}

}  // namespace benched
