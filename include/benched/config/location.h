#pragma once

#include <map>
#include <string>

#include "benched/os/files.h"

/// Reads `results_dir`, which names a folder, a git branch or a remote.
namespace benched {

/// Where a history is kept, as `results_dir` says it.
struct Location {
  /// "s3", "gs", "az", "sftp", "rclone" or "git". Empty for a folder.
  std::string scheme;
  /// What follows the scheme, or the folder's absolute path.
  std::string path;

  [[nodiscard]] bool is_folder() const { return scheme.empty(); }
  [[nodiscard]] bool uses_rclone() const { return !is_folder() && scheme != "git"; }
  /// As the user would type it.
  [[nodiscard]] std::string title() const;
};

/// A folder is relative to `base`. Throws for an unknown scheme, and for a secret in the text.
Location parse_location(const std::string& text, const fs::path& base);

/// `[storage_options]`
struct StorageOptions {
  std::map<std::string, std::string> values;
  /// That of the config file's own `results_dir`, where it uses rclone.
  std::string scheme;

  /// One service's credentials never go to another.
  [[nodiscard]] std::map<std::string, std::string> for_store(const Location& location) const;
};

}  // namespace benched
