#pragma once

#include <map>
#include <string>

#include "benched/checkout/mirrors.h"
#include "benched/os/git_files.h"

namespace benched {

/// One repository's part of a copy.
struct SourceTree {
  os::Repository repository;
  /// Nothing for its working tree.
  std::optional<std::string> commit;
  /// Within the copy.
  fs::path place;
  /// By the path in the repository. Null for all.
  std::function<bool(const fs::path&)> is_wanted;
  /// Which untracked files of a working tree are sources, by their whole path.
  std::function<bool(const fs::path&)> is_source;
};

/// Brings a folder to a new set of source files. Unchanged ones keep their times, so that a build
/// stays incremental, and what a build made stays where it is.
class SourceCopy {
 public:
  /// `list` records which files in `folder` are sources.
  SourceCopy(fs::path folder, fs::path list);

  /// With its submodules, which may have to come from `mirrors`.
  void add(const SourceTree& tree, Mirrors& mirrors);

  /// Removes the sources that were not added. Returns a digest of those that were.
  std::string finish();

  /// Whether, but for documentation, it differs from the last copy only in the text of compiled
  /// files.
  [[nodiscard]] bool has_only_compiled_edits() const { return has_only_compiled_edits_; }
  [[nodiscard]] std::vector<fs::path> sources() const;
  /// The other files in the folder, which builds and benchmarks made.
  [[nodiscard]] std::vector<fs::path> products() const;
  void remove_products(const std::function<bool(const fs::path&)>& is_stale) const;

 private:
  void remove_with_empty_folders(fs::path file) const;
  void note_change(const fs::path& path, bool is_edit);
  void put(const fs::path& path, os::FileKind kind, std::string_view content);
  void make_way(const fs::path& path) const;

  fs::path folder_;
  fs::path list_;
  std::map<std::string, std::string> digests_;
  std::vector<fs::path> checkouts_;
  bool has_only_compiled_edits_ = true;
};

}  // namespace benched
