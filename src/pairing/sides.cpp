#include "benched/pairing/sides.h"

#include "benched/base/error.h"
#include "benched/checkout/freshness.h"
#include "benched/checkout/revisions.h"
#include "benched/measure/suite.h"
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
  // An installed tree has its libraries beside bin/. The system's bin folders are no such tree.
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

void time_build(Side& side, const Config& config, BuildCache& cache) {
  side.build_seconds =
      cache.time_clean_build(config, side.commit ? std::optional(side.commit->hash) : std::nullopt);
}

Side own_build(const Config& config, Sink& sink) {
  os::Launcher launcher;
  bring_up_to_date(config, {}, Building::if_stale, launcher, sink);
  return {.title = config.variant.empty() ? "the working tree" : config.variant,
          .tree = config.checkout(),
          .is_working_tree = true,
          .is_in_place = true};
}

Sides against_pin(const Config& config, os::Launcher& launcher, Sink& sink) {
  const std::optional<RunHeader> pinned =
      config.variant.empty() ? KeptBuilds(config).pinned() : std::nullopt;
  if (!pinned) {
    throw input_error("name what to compare with, as in `benched ab main`{}",
                      config.variant.empty() ? ", or keep a build for it with `benched pin`"
                                             : ", or a second --variant");
  }
  Sides sides{.head = own_build(config, sink)};
  const auto restored = std::make_shared<RestoredBuild>(*pinned, config, launcher);
  sides.base = {.title = "pinned run " + pinned->short_id(),
                .tree = restored->place_of(config.checkout()),
                .restored = restored};
  for (const Executable& executable : pinned->environment.executables) {
    if (!executable.sizes.empty() &&
        !executable.name.starts_with(fmt::format("{}::", command_group)))
      sides.base.paths.push_back(restored->place_of(config.root / executable.path));
  }
  return sides;
}

Sides between_variants(const Config& config, const SidesRequest& request, Revisions& revisions,
                       os::Launcher& launcher, Sink& sink) {
  if (request.head)
    throw input_error(
        "two variants are compared on the same sources, so name at most one revision");
  std::optional<os::Commit> commit;
  if (!request.base.empty()) commit = commit_of_side(request.base, revisions, request.fetch);
  Sides sides;
  for (const auto& [side, variant] : {std::pair(&sides.base, request.variants.at(0)),
                                      std::pair(&sides.head, request.variants.at(1))}) {
    if (!commit && is_built_in_place(variant)) {
      *side = own_build(variant, sink);
    } else {
      if (!sides.cache) sides.cache.emplace(config, launcher, sink);
      *side = build_variant(variant, commit, *sides.cache);
      if (request.times_builds) time_build(*side, variant, *sides.cache);
    }
    side->variant = variant;
  }
  return sides;
}

}  // namespace

bool is_built_in_place(const Config& config) {
  if (config.variant.empty() || !config.variants.at(config.variant).benchmark_paths.empty())
    return true;
  if (config.build_command.empty() && !os::exists(config.root / "CMakeLists.txt")) return true;
  if (os::checkout_root(config.root)) return false;
  throw input_error(
      "{} needs benchmark_paths of its own, since without git benched cannot build a copy of the "
      "project for it",
      config.place_of("variants." + config.variant));
}

Side build_variant(const Config& config, const std::optional<os::Commit>& commit,
                   BuildCache& cache) {
  Side side{.title = config.variant, .commit = commit, .is_working_tree = !commit};
  build_side(side, config, cache, "variant-" + short_hash(sha256(config.variant)));
  return side;
}

void build_side(Side& side, const Config& config, BuildCache& cache, const std::string& slot) {
  const BuiltCheckout& built = side.built.emplace(
      cache.build(config, slot, side.commit ? std::optional(side.commit->hash) : std::nullopt));
  side.paths = built.benchmark_paths;
  side.tree = built.copy_of(config.checkout());
}

Sides prepare_sides(const Config& config, const SidesRequest& request, os::Launcher& launcher,
                    Sink& sink) {
  Revisions revisions(config);
  if (request.fetch) revisions.allow_fetch(launcher, sink);
  if (!request.variants.empty())
    return between_variants(config, request, revisions, launcher, sink);
  if (request.is_pinned) return against_pin(config, launcher, sink);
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
    if (request.times_builds) time_build(*side, config, *sides.cache);
  }
  return sides;
}

}  // namespace benched
