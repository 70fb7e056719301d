#include <sys/stat.h>
#include <unistd.h>

#include <mutex>

#include "benched/os/git_program.h"
#include "git_access.h"

namespace benched::os {
namespace {

Timestamp from_seconds(const std::string& text) {
  return Timestamp(std::chrono::seconds(parse_integer(text).value_or(0)));
}

class ProgramAccess final : public GitAccess {
 public:
  ProgramAccess(const fs::path& folder, const fs::path& tree) : git_(launcher_, folder, tree) {
    working_tree = tree;
    git_.setting.is_interruptible = false;
    git_.setting.variables["GIT_NO_LAZY_FETCH"] = "1";
    git_.configure("core.fsync", "committed,reference");
    for (const char* key : {"core.filesRefLockTimeout", "reftable.lockTimeout"})
      git_.configure(key, std::to_string(1000 * longest_lock_seconds));
  }

  void find_folders() {
    const Outcome found =
        git()->attempt({"rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir"});
    const Strings lines = split_lines(found.output);
    if (!found.succeeded() || lines.size() != 2) throw input_error("git {}", found.explain());
    git_folder = real_path(lines[0]);
    common_folder = real_path(lines[1]);
  }

  std::optional<Commit> find_commit(const std::string& revision) override {
    const std::string hash = tip_of(revision);
    const Strings lines = split(
        hash.empty()
            ? ""
            : git()->answer({"rev-list", "-1", "--format=%H%n%ct%n%s", hash + "^{commit}", "--"}),
        '\n');
    if (lines.size() < 3) return std::nullopt;
    return Commit{lines[1], from_seconds(lines[2]), lines.size() > 3 ? lines[3] : ""};
  }

  /// One process reads all that the commit descends from, since a walk is about to ask for it.
  std::optional<Ancestor> ancestor(const std::string& hash) override {
    const auto locked = git();
    if (!known_.contains(hash)) {
      for (const std::string& line :
           split_lines(locked->answer({"rev-list", "--timestamp", "--parents", hash, "--"}))) {
        const Strings words = split(line, ' ');
        known_[words.at(1)] = {from_seconds(words[0]), {words.begin() + 2, words.end()}};
      }
    }
    const auto found = known_.find(hash);
    return found != known_.end() ? std::optional(found->second) : std::nullopt;
  }

  std::string message(const std::string& hash) override {
    return git()->answer({"rev-list", "-1", "--format=%B", hash, "--"});
  }
  std::string describe() override { return git()->answer({"describe", "--tags"}); }
  std::string symbolic_target(const std::string& reference) override {
    return git()->answer({"symbolic-ref", "--quiet", reference});
  }
  std::string tip_of(const std::string& reference) override {
    return git()->answer({"rev-parse", "--verify", "--quiet", "--end-of-options", reference});
  }
  std::string upstream_remote(const std::string& branch) override {
    return git()->answer({"config", "--get", "branch." + branch + ".remote"});
  }
  std::string remote_url(const std::string& remote) override {
    return git()->answer({"remote", "get-url", "--", remote});
  }
  Strings remotes() override { return split_lines(git()->output({"remote"})); }
  Strings tag_names() override {
    return split_lines(git()->output({"for-each-ref", "--format=%(refname:strip=2)", "refs/tags"}));
  }
  bool is_checked_out(const std::string& branch) override {
    return contains(split_lines(git()->output({"worktree", "list", "--porcelain"})),
                    "branch refs/heads/" + branch);
  }

  Tree tree_of(const std::string& commit, bool is_recursive) override {
    Tree tree;
    // "MODE TYPE HASH\tPATH"
    for (const std::string& record :
         git()->records({"ls-tree", is_recursive ? "-rz" : "-z", commit})) {
      const std::size_t tab = record.find('\t');
      const Strings words = split(record.substr(0, tab), ' ');
      tree[record.substr(tab + 1)] = {words.back(),
                                      static_cast<unsigned>(std::stoul(words.front(), nullptr, 8))};
    }
    return tree;
  }

  std::vector<ChangedFile> changed_files() override {
    std::vector<ChangedFile> files;
    // "XY PATH"
    for (const std::string& record :
         git()->records({"status", "--porcelain", "-z", "--no-renames", "--untracked-files=all",
                         "--ignore-submodules=untracked"}))
      files.push_back({working_tree / record.substr(3), record.starts_with("??")});
    return files;
  }

  Strings hash_files(const Strings& names) override {
    std::string lines;
    for (const std::string& name : names)
      lines +=
          '"' +
          replace_all(replace_all(replace_all(name, "\\", "\\\\"), "\"", "\\\""), "\n", "\\n") +
          "\"\n";
    return names.empty() ? Strings()
                         : split_lines(git()->output({"hash-object", "--stdin-paths"}, lines));
  }
  std::string hash_text(const std::string& content) override {
    return trim(git()->output({"hash-object", "--stdin"}, content));
  }

  bool has_object(const std::string& hash) override {
    return git()->attempt({"cat-file", "-e", hash}).succeeded();
  }
  std::string read_blob(const std::string& hash) override {
    return git()->output({"cat-file", "blob", hash});
  }
  std::string write_blob(std::string_view content) override {
    return trim(git()->output({"hash-object", "-w", "--stdin"}, content));
  }

  std::string write_commit(const Tree& tree, const Strings& parents,
                           const std::string& message) override {
    std::string entries;
    for (const auto& [name, entry] : tree)
      entries += fmt::format("{:o} {} {}\t{}", entry.mode, entry.is_folder() ? "tree" : "blob",
                             entry.hash, name) +
                 '\0';
    const auto locked = git();
    Strings arguments{"commit-tree", "--no-gpg-sign", "-m", message,
                      trim(locked->output({"mktree", "-z", "--missing"}, entries))};
    for (const std::string& parent : parents) arguments.insert(arguments.end(), {"-p", parent});
    Git author = git_;
    if (!author.attempt({"var", "GIT_COMMITTER_IDENT"}).succeeded())
      author.configure("user.name", stand_in_name).configure("user.email", stand_in_email);
    return trim(author.output(arguments));
  }

  bool move_reference(const std::string& reference, const std::string& from,
                      const std::string& to) override {
    const Outcome outcome = git()->attempt({"update-ref", "-m", "benched", reference, to, from});
    if (!outcome.succeeded() && tip_of(reference) == from) throw git_failed("update-ref", outcome);
    return outcome.succeeded();
  }

 private:
  /// A launcher has one process at a time, and a store is read on several threads.
  struct LockedGit {
    std::unique_lock<std::mutex> lock;
    const Git* git;
    const Git* operator->() const { return git; }
  };
  LockedGit git() { return {std::unique_lock(mutex_), &git_}; }

  std::mutex mutex_;
  Launcher launcher_;
  Git git_;
  Ancestry known_;
};

}  // namespace

std::string reason_to_distrust(const fs::path& top, const fs::path& git_folder) {
  const auto is_own = [](const fs::path& path) {
    struct stat facts{};
    return stat(path.c_str(), &facts) != 0 || facts.st_uid == geteuid();
  };
  if (is_own(top) && is_own(top / ".git") && is_own(git_folder)) return {};
  // Git checks safe.directory only where it has to find the repository itself.
  Launcher launcher;
  Git git(launcher, top);
  git.setting.is_interruptible = false;
  const Outcome outcome = git.attempt({"rev-parse", "--git-dir"});
  return outcome.succeeded() ? "" : "git " + outcome.explain();
}

std::shared_ptr<GitAccess> open_with_program(const fs::path& path) {
  const fs::path top = real_path(path);
  if (const std::string reason = reason_to_distrust(top, top); !reason.empty())
    throw input_error("{}", reason);
  auto access = os::exists(top / ".git") ? std::make_shared<ProgramAccess>(top / ".git", top)
                                         : std::make_shared<ProgramAccess>(top, "");
  access->find_folders();
  return access;
}

std::shared_ptr<GitAccess> access_to_files(const Repository& repository) {
  if (!Git::is_installed() || !repository.is_trusted()) return repository.access();
  return std::make_shared<ProgramAccess>(repository.git_folder(), repository.working_tree());
}

}  // namespace benched::os
