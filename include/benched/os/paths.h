#pragma once

#include <filesystem>
#include <string>
#include <vector>

/// Questions about paths that never throw, and how paths are shown to users.
namespace benched {
namespace fs = std::filesystem;
}

namespace benched::os {

/// Unlike their std::filesystem namesakes, these answer "no" where they may not look.
bool exists(const fs::path& path);
bool is_folder(const fs::path& path);
bool is_executable_file(const fs::path& path);

/// Absolute, with symbolic links resolved as far as the path exists.
fs::path real_path(const fs::path& path);

/// Whether `path` is `folder` or lies below it, going by their spelling.
bool is_within(const fs::path& path, const fs::path& folder);

/// Relative to `folder` where it lies below it, otherwise unchanged.
std::string relative_if_within(const fs::path& path, const fs::path& folder);

/// As the user would type it in the working directory.
std::string display_path(const fs::path& path);

/// `folder` and each one above it, nearest first.
std::vector<fs::path> ancestors(const fs::path& folder);

/// What a shell pattern matches, sorted.
std::vector<fs::path> expand_glob(const fs::path& pattern);

}  // namespace benched::os
