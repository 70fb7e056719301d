#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "benched/checkout/build_cache.h"
#include "benched/checkout/kept_builds.h"

/// Turns the two arguments of `ab` into folders with executables, building them if need be.
namespace benched {

/// One side of an A/B comparison, ready to be searched for executables.
struct Side {
  /// As the user wrote it, or "the working tree".
  std::string title;
  std::vector<fs::path> paths;
  /// The folder that its own libraries are in.
  fs::path tree;
  /// For a revision.
  std::optional<os::Commit> commit;
  bool is_working_tree = false;
  /// Nothing unless benched built it.
  std::optional<BuiltCheckout> built;
  /// The time of a clean build, if that was asked for.
  std::optional<double> build_seconds;
  /// For a pinned run.
  std::shared_ptr<RestoredBuild> restored;
  /// Whether it is the user's own build, wherever the config says that is.
  bool is_in_place = false;
  /// Where the sides are two variants, the config with this one applied.
  std::optional<Config> variant;
};

struct SidesRequest {
  /// With variants, it is the revision of both, or empty for the working tree.
  std::string base;
  /// Nothing for a snapshot of the working tree.
  std::optional<std::string> head;
  /// Whether what a clone lacks may be fetched.
  bool fetch = false;
  /// Whether two names for one commit are a mistake.
  bool is_gate = false;
  bool times_builds = false;
  /// Whether the sides are the pinned run and the user's own build.
  bool is_pinned = false;
  /// None, or base's and head's.
  std::vector<Config> variants;
};

struct Sides {
  Side base;
  Side head;
  /// From the Benched-Accept trailers between them.
  Strings accepted;
  /// Keeps another benched from rebuilding what is being measured.
  std::optional<BuildCache> cache;
};

/// Builds its commit, or else the working tree, and fills in where the result is.
void build_side(Side& side, const Config& config, BuildCache& cache, const std::string& slot);

/// Whether the config, which may be a variant's, is built in the user's own tree. A variant that
/// shares its folders with others is built in the cache, since a build folder remembers its
/// compiler.
bool is_built_in_place(const Config& config);

/// The config's variant of the working tree, or of that commit, built in the cache.
Side build_variant(const Config& config, const std::optional<os::Commit>& commit,
                   BuildCache& cache);

/// Each side is an executable, a build folder or a git revision, which is then built.
Sides prepare_sides(const Config& config, const SidesRequest& request, os::Launcher& launcher,
                    Sink& sink);

}  // namespace benched
