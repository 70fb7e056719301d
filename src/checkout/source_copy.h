#pragma once

#include <map>
#include <string>

#include "benched/os/git_files.h"

namespace benched {

/// Brings a folder to a new set of source files. Unchanged ones keep their times, so that a build
/// stays incremental, and what a build made stays where it is.
class SourceCopy {
 public:
  /// `list` records which files in `folder` are sources.
  SourceCopy(fs::path folder, fs::path list);

  void put(const fs::path& path, os::FileKind kind, std::string_view content);

  /// Removes the sources that were not put. Returns a digest of those that were.
  std::string finish();

 private:
  void make_way(const fs::path& path) const;

  fs::path folder_;
  fs::path list_;
  std::map<std::string, std::string> digests_;
};

}  // namespace benched
