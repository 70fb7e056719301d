#include "benched/pairing/sides.h"

#include "benched/base/error.h"
#include "benched/checkout/revisions.h"
#include "benched/os/git_history.h"
#include "benched/project/cmake_tree.h"
#include "benched/project/sources.h"

namespace benched {
namespace {

os::Commit commit_of_side(const std::string& text, Revisions& revisions, bool may_fetch) {
  if (!revisions.has_repository()) {
    throw input_error("'{}' is not an executable or a folder, and there is no git repository {}",
                      text, revisions.place());
  }
  if (auto found = revisions.find(text)) return *found;
  const bool is_shallow = revisions.repository().is_shallow();
  throw input_error("'{}' is not an executable, a folder or a git revision{}", text,
                    may_fetch ? ""
                              : fmt::format("{}; --fetch gets it from origin",
                                            is_shallow ? " in this shallow clone" : ""));
}

os::Commit fork_of(const std::string& branch, const os::Commit& tip, Revisions& revisions) {
  if (const auto base = revisions.merge_base(revisions.commit("HEAD").hash, tip.hash))
    return revisions.commit(*base);
  throw input_error("HEAD has no merge base with {}{}", branch,
                    revisions.repository().is_shallow()
                        ? " in this shallow clone; --fetch gets the history that is needed"
                        : "; name both revisions to compare them anyway");
}

/// The globs in the Benched-Accept trailers of the commits that only head has.
Strings accepted_between(const std::string& base, const std::string& head, Revisions& revisions,
                         Sink& sink) {
  const bool is_range_known =
      revisions.merge_base(base, head) || !revisions.repository().is_shallow();
  Strings globs = os::trailers_between(revisions.repository(), base, head, os::accept_trailer);
  if (globs.empty() || is_range_known) return globs;
  sink.warn(
      "ignoring Benched-Accept trailers: this shallow clone cannot tell which commits are new; "
      "--fetch gets the history");
  return {};
}

Side resolve(const std::string& text, Revisions& revisions, bool may_fetch) {
  if (text.empty()) throw input_error("a side is empty; is a variable unset?");
  if (!os::is_folder(text) && !os::is_executable_file(text))
    return {.title = text, .commit = commit_of_side(text, revisions, may_fetch)};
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

/// A suite in another repository is the same on both sides, so only the subject counts.
void require_two_versions(const Sides& sides, const SidesRequest& request, Revisions& revisions,
                          const Config& config) {
  if (!sides.base.commit || request.head == request.base) return;
  const auto head = sides.head.is_working_tree ? revisions.find("HEAD") : sides.head.commit;
  if (!head || head->hash != sides.base.commit->hash ||
      (sides.head.is_working_tree && has_uncommitted_changes(revisions.repository(), config)))
    return;
  throw input_error(
      "there is nothing to compare: {0} and {1} are both {2}\n"
      "`benched ab HEAD~1` judges the last commit, and `benched ab {3} {3}` measures the noise",
      request.base, sides.head.title, head->title(), request.base);
}

}  // namespace

void build_side(Side& side, const Config& config, BuildCache& cache, const std::string& slot) {
  const BuiltCheckout& built = side.built.emplace(
      cache.build(slot, side.commit ? std::optional(side.commit->hash) : std::nullopt));
  side.paths = built.benchmark_paths;
  side.tree = built.copy_of(config.checkout());
}

Sides prepare_sides(const Config& config, const SidesRequest& request, os::Launcher& launcher,
                    Sink& sink) {
  Revisions revisions(config);
  if (request.fetch) revisions.allow_fetch(launcher, sink);
  Sides sides{.base = resolve(request.base, revisions, request.fetch)};
  if (request.head) {
    sides.head = resolve(*request.head, revisions, request.fetch);
  } else if (!revisions.has_repository()) {
    throw input_error(
        "there is no git working tree {} to be head; name a second executable or folder",
        revisions.place());
  } else {
    sides.head = {.title = "the working tree", .is_working_tree = true};
    if (sides.base.commit && revisions.is_branch(request.base)) {
      sides.base.commit = fork_of(request.base, *sides.base.commit, revisions);
    }
  }

  if (request.is_gate) require_two_versions(sides, request, revisions, config);
  if (sides.base.commit && (sides.head.commit || sides.head.is_working_tree)) {
    const os::Commit head = sides.head.commit ? *sides.head.commit : revisions.commit("HEAD");
    sides.accepted = accepted_between(sides.base.commit->hash, head.hash, revisions, sink);
  }
  for (const auto& [slot, side] :
       {std::pair("base", &sides.base), std::pair("head", &sides.head)}) {
    if (!side->paths.empty()) continue;
    if (!sides.cache) sides.cache.emplace(config, launcher, sink);
    build_side(*side, config, *sides.cache, slot);
  }
  return sides;
}

}  // namespace benched
