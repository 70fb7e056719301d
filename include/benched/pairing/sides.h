#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "benched/checkout/build_cache.h"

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
};

struct SidesRequest {
  std::string base;
  /// Nothing for a snapshot of the working tree.
  std::optional<std::string> head;
  /// Whether what a clone lacks may be fetched.
  bool fetch = false;
  /// Whether two names for one commit are a mistake.
  bool is_gate = false;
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

/// Each side is an executable, a build folder or a git revision, which is then built.
Sides prepare_sides(const Config& config, const SidesRequest& request, os::Launcher& launcher,
                    Sink& sink);

}  // namespace benched
