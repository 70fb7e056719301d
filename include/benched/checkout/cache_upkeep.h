#pragma once

#include "benched/config/config.h"

/// Keeps the cache, which all of a user's projects share, within its limit.
namespace benched {

/// In a project's part of the cache, where all its builds with Bazel share their results.
inline constexpr const char* bazel_cache_name = "bazel-cache";

/// The bytes in a folder, at any depth.
double size_of_folder(const fs::path& folder);

/// Notes that the project has just used its part of the cache. Then it forgets the projects whose
/// folders are gone, and removes other projects' builds, the longest unused first, while the cache
/// is over its limit. What another benched is using stays. `has_built` says whether this project's
/// part has grown.
void tidy_cache(const Config& config, bool has_built);

}  // namespace benched
