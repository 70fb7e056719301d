#include "benched/pairing/sides.h"

#include "benched/base/error.h"
#include "benched/project/cmake_tree.h"
#include "benched/os/git_history.h"
#include "benched/os/git_program.h"

namespace benched {
namespace {

/// Turns the user's words into commits, fetching where that is allowed.
class Revisions {
 public:
  Revisions(const Config& config, bool may_fetch, os::Launcher& launcher, Sink& sink)
      : root_(config.root), may_fetch_(may_fetch), launcher_(&launcher), sink_(&sink) {}

  const os::Repository& repository(const std::string& text) {
    if (!repository_) repository_ = os::Repository::discover(root_);
    if (repository_) return *repository_;
    throw input_error("'{}' is not an executable or a folder, and there is no git repository here",
                      text);
  }

  bool is_branch(const std::string& text) {
    if (!os::checkout_root(root_) || text == "HEAD" ||
        text.find_first_of("~^@:") != std::string::npos || text.starts_with('.') ||
        text.starts_with('/')) {
      return false;
    }
    return std::ranges::any_of(
        Strings{"refs/heads/", "refs/remotes/", "refs/remotes/origin/"},
        [&](const std::string& prefix) {
          const bool is_whole = text.starts_with(prefix);
          return repository(text).find_commit(is_whole ? text : prefix + text).has_value();
        });
  }

  os::Commit commit(const std::string& text) {
    if (auto found = find(text)) return *found;
    if (auto found = may_fetch_ ? fetch(text) : std::nullopt) return *found;
    const bool is_shallow = repository(text).is_shallow();
    throw input_error("'{}' is not an executable, a folder or a git revision{}", text,
                      may_fetch_ ? ""
                                 : fmt::format("{}; --fetch gets it from origin",
                                               is_shallow ? " in this shallow clone" : ""));
  }

  os::Commit merge_base(const std::string& branch, const os::Commit& tip) {
    const std::string head = commit("HEAD").hash;
    auto base = os::merge_base(repository(branch), head, tip.hash);
    if (!base && may_fetch_ && deepen()) base = os::merge_base(repository(branch), head, tip.hash);
    if (base) return commit(*base);
    throw input_error("HEAD has no merge base with {}{}", branch,
                      repository(branch).is_shallow()
                          ? " in this shallow clone; --fetch gets the history that is needed"
                          : "; name both revisions to compare them anyway");
  }

  /// The globs in the Benched-Accept trailers of the commits that only head has.
  Strings accepted_between(const std::string& base, const std::string& head) {
    const auto is_range_known = [&] {
      return !repository("HEAD").is_shallow() || os::merge_base(repository("HEAD"), base, head);
    };
    if (!is_range_known() && may_fetch_) deepen();
    Strings globs = os::trailers_between(repository("HEAD"), base, head, os::accept_trailer);
    if (globs.empty() || is_range_known()) return globs;
    sink_->warn(
        "ignoring Benched-Accept trailers: this shallow clone cannot tell which commits are new; "
        "--fetch gets the history");
    return {};
  }

 private:
  std::optional<os::Commit> find(const std::string& text) {
    return repository(text).find_here_or_at_origin(text);
  }

  void git(const Strings& arguments) {
    os::run_git(*launcher_, root_, arguments);
    repository_.reset();
  }

  bool deepen() {
    if (!repository("HEAD").is_shallow()) return false;
    sink_->note("fetching the history of this shallow clone");
    git({"fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--unshallow", "origin"});
    return true;
  }

  /// Only remote-tracking names are written, never a branch of the user's.
  std::optional<os::Commit> fetch(const std::string& text) {
    deepen();
    if (auto found = find(text)) return found;
    const std::size_t suffix = std::min(text.find_first_of("~^"), text.size());
    std::string name = text.substr(0, suffix);
    if (name.starts_with("origin/")) name.erase(0, name.find('/') + 1);
    sink_->note(fmt::format("fetching {} from origin", name));
    try {
      git({"fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "origin",
           fmt::format("+refs/heads/{0}:refs/remotes/origin/{0}", name)});
      return find(text);
    } catch (const Error&) {
      // A tag or a hash must not come to look like a branch, which would mean its merge base.
      git({"fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--", "origin", name});
      return repository(text).find_commit("FETCH_HEAD" + text.substr(suffix));
    }
  }

  fs::path root_;
  bool may_fetch_;
  os::Launcher* launcher_;
  Sink* sink_;
  std::optional<os::Repository> repository_;
};

Side resolve(const std::string& text, Revisions& revisions) {
  if (text.empty()) throw input_error("a side is empty; is a variable unset?");
  if (!os::is_folder(text) && !os::is_executable_file(text)) {
    return {.title = text, .commit = revisions.commit(text)};
  }
  if (revisions.is_branch(text)) {
    throw input_error("'{0}' is both a path and a branch; write ./{0} or refs/heads/{0}", text);
  }
  const fs::path path = fs::absolute(text).lexically_normal();
  const fs::path real = os::real_path(path);
  fs::path folder = os::is_folder(real) ? real : real.parent_path();
  // An installed tree has its libraries beside bin/, and the system's are nobody's own.
  const bool is_installed =
      folder.filename() == "bin" &&
      !contains(Strings{"/bin", "/usr/bin", "/usr/local/bin"}, folder.native());
  if (is_installed) folder = folder.parent_path();
  return {.title = text,
          .paths = {path},
          .tree = CMakeTree::folder_above(folder / "file").value_or(folder)};
}

}  // namespace

void build_side(Side& side, BuildCache& cache, const std::string& slot) {
  const BuiltCheckout built =
      cache.build(slot, side.commit ? std::optional(side.commit->hash) : std::nullopt);
  side.paths = built.benchmark_paths;
  side.tree = built.top;
  side.source_digest = built.source_digest;
}

Sides prepare_sides(const Config& config, const SidesRequest& request, os::Launcher& launcher,
                    Sink& sink) {
  Revisions revisions(config, request.fetch, launcher, sink);
  Sides sides{.base = resolve(request.base, revisions)};
  if (request.head) {
    sides.head = resolve(*request.head, revisions);
  } else if (!os::checkout_root(config.root)) {
    throw input_error(
        "there is no git working tree here to be head; name a second executable or folder");
  } else {
    sides.head = {.title = "the working tree", .is_working_tree = true};
    if (sides.base.commit && revisions.is_branch(request.base)) {
      sides.base.commit = revisions.merge_base(request.base, *sides.base.commit);
    }
  }

  if (sides.base.commit && (sides.head.commit || sides.head.is_working_tree)) {
    const os::Commit head = sides.head.commit ? *sides.head.commit : revisions.commit("HEAD");
    sides.accepted = revisions.accepted_between(sides.base.commit->hash, head.hash);
  }
  for (const auto& [slot, side] :
       {std::pair("base", &sides.base), std::pair("head", &sides.head)}) {
    if (!side->paths.empty()) continue;
    if (!sides.cache)
      sides.cache.emplace(config, Checkouts{revisions.repository(side->title)}, launcher, sink);
    build_side(*side, *sides.cache, slot);
  }
  return sides;
}

}  // namespace benched
