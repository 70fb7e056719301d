#include <random>
#include <thread>

#include "benched/base/error.h"
#include "benched/os/git_program.h"
#include "remote.h"
#include "results_branch.h"

namespace benched {
namespace {

/// How often git may fail for no reason that shows, such as a lock that another job holds.
constexpr int most_idle_failures = 4;
constexpr int no_such_reference = 2;

/// Of random length, so that jobs that collided do not collide again.
void pause_briefly() {
  std::random_device source;
  std::this_thread::sleep_for(
      std::chrono::milliseconds(std::uniform_int_distribution(20, 400)(source)));
}

/// The remote says so of its own hooks. After pre-push, git has no verdict on the reference at all.
bool is_refused_by_hook(const os::Outcome& push) {
  return has_substring(push.output, "hook declined") ||
         (!has_substring(push.output, "!\t") &&
          has_substring(push.error_tail, "failed to push some refs"));
}

class GitRemote final : public Remote {
 public:
  GitRemote(const Config& config, const std::string& branch)
      : root_(config.root), branch_(config.root, branch) {}

  std::optional<Listing> list() override {
    Listing listing;
    for (const auto& [name, entry] : branch_.files()) {
      if (entry.is_file() && !name.starts_with('.')) listing[name] = entry.hash;
    }
    return listing;
  }

  Listing download(const Strings& names, const fs::path& folder) override {
    const os::Tree files = branch_.files();
    Listing arrived;
    for (const std::string& name : names) {
      const auto found = files.find(name);
      if (found == files.end()) continue;
      const std::string& hash = arrived[name] = found->second.hash;
      if (!os::has_object(branch_.repository(), hash)) {
        throw system_error("this clone lacks the files of the branch {}; run `benched store pull`",
                           branch_.name());
      }
      os::write_file(folder / name, os::read_blob(branch_.repository(), hash));
    }
    return arrived;
  }

  void upload(const fs::path& folder, const Strings& names, Existing existing) override {
    os::Tree added;
    for (const std::string& name : names)
      added[name] = {os::write_blob(branch_.repository(), os::read_file(folder / name))};
    branch_.commit("Add " + count_of(names.size(), "file"), [&](os::Tree& files) {
      for (const auto& [name, entry] : added) {
        if (existing == Existing::replace || !files.contains(name)) files[name] = entry;
      }
    });
  }

  void remove(const Strings& names) override {
    branch_.commit("Remove what is archived", [&](os::Tree& files) {
      for (const std::string& name : names) files.erase(name);
    });
  }

  void require_writable() override { branch_.require_writable(); }

  std::string pull(const std::string& wanted) override {
    const std::string remote = remote_or_usual(wanted);
    const std::string theirs = fetch(remote);
    if (theirs.empty()) return fmt::format("{} has no branch {} yet", remote, branch_.name());
    return fmt::format(
        fmt::runtime(branch_.merge(theirs) ? "updated {} from {}" : "{} has all that {} has"),
        branch_.name(), remote);
  }

  /// Each time that the remote has moved, some job has succeeded, so every job gets its turn.
  std::string push(const std::string& wanted) override {
    const std::string remote = remote_or_usual(wanted);
    std::string theirs = fetch(remote);
    for (int idle_failures = 0;;) {
      if (!theirs.empty()) std::ignore = branch_.merge(theirs);
      branch_.require_writable();
      const std::string ours = os::tip_of(branch_.repository(), branch_.reference());
      if (ours == theirs) return fmt::format("{} has all that {} has", remote, branch_.name());
      // Samples never repeat, so git's search for deltas saves little and takes most of the time.
      const os::Outcome outcome =
          git({"-c", "pack.window=0", "push", "--quiet", "--porcelain", "--no-follow-tags",
               "--recurse-submodules=no", "--", remote, ours + ":" + branch_.reference()});
      if (outcome.succeeded()) return fmt::format("pushed {} to {}", branch_.name(), remote);
      if (is_refused_by_hook(outcome)) {
        throw system_error("a hook refused the push of {}, which stays in this clone:\n{}",
                           branch_.name(),
                           join_known({trim(outcome.output), outcome.complaint()}, "\n"));
      }
      pause_briefly();
      const std::string before = std::exchange(theirs, fetch(remote));
      idle_failures = theirs == before ? idle_failures + 1 : 0;
      if (idle_failures == most_idle_failures) throw os::git_failed("push", outcome);
    }
  }

 private:
  [[nodiscard]] std::string remote_or_usual(const std::string& wanted) const {
    std::string remote =
        wanted.empty() ? os::remote_for(branch_.repository(), branch_.name()) : wanted;
    const Strings known = branch_.repository().remotes();
    if (contains(known, remote)) return remote;
    if (known.empty()) throw input_error("the repository has no remote; `git remote add` adds one");
    throw input_error("--remote: name one of {}", join(known, ", "));
  }

  [[nodiscard]] os::Outcome git(const Strings& arguments) const {
    os::Launcher launcher;
    os::Git program(launcher, root_);
    // Its words tell a refusal from a collision.
    program.setting.variables["LANGUAGE"] = "en";
    return program.attempt(arguments);
  }

  /// The remote's tip, with all its files. Empty when it has no such branch.
  [[nodiscard]] std::string fetch(const std::string& remote) const {
    const std::string tracking = branch_.tracking_reference(remote);
    Strings arguments{
        "fetch",       "--quiet", "--no-tags", "--no-recurse-submodules",
        "--no-filter", "--",      remote,      "+" + branch_.reference() + ":" + tracking};
    for (int failures = 1;; ++failures) {
      const os::Outcome outcome = git(arguments);
      if (outcome.succeeded()) break;
      const os::Outcome found =
          git({"ls-remote", "--exit-code", "--", remote, branch_.reference()});
      if (found.ending == os::Ending::exited && found.code == no_such_reference) return {};
      if (!found.succeeded() || failures == most_idle_failures)
        throw os::git_failed("fetch", outcome);
      pause_briefly();
    }
    std::string tip = os::tip_of(branch_.repository(), tracking);
    const auto is_here = [&](const auto& file) {
      return os::has_object(branch_.repository(), file.second.hash);
    };
    // A partial clone left the files out, and git would not send them again by itself.
    if (!std::ranges::all_of(os::tree_of(branch_.repository(), tip), is_here)) {
      arguments.insert(arguments.begin() + 1, "--refetch");
      os::Launcher launcher;
      os::Git(launcher, root_).run(arguments);
    }
    return tip;
  }

  fs::path root_;
  ResultsBranch branch_;
};

}  // namespace

std::unique_ptr<Remote> git_remote(const Config& config, const std::string& branch) {
  return std::make_unique<GitRemote>(config, branch);
}

}  // namespace benched
