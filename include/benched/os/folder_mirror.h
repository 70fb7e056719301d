#pragma once

#include <vector>

#include "benched/os/files.h"

/// A temporary stand-in for the folders around some files, in which those files can be replaced.
namespace benched::os {

/// All else in those folders is a symbolic link to the original, so a program in it finds its
/// libraries and its data where it expects them. The originals are never written to.
class FolderMirror {
 public:
  FolderMirror(const std::vector<fs::path>& files, const fs::path& parent);

  /// Where one of the files is in the mirror. It is absent until it is put there.
  [[nodiscard]] fs::path place_of(const fs::path& file) const;
  /// As a new file, so in other pages of memory than the last, and without debug information.
  void put(const fs::path& file, const fs::path& content) const;
  void remove(const fs::path& file) const;

 private:
  TemporaryFolder root_;
};

/// Whether a program in that folder can be started, which some machines forbid for /tmp.
bool allows_programs(const fs::path& folder);

/// The temporary folder, or `spare` where that allows none.
fs::path folder_for_programs(const fs::path& spare);

}  // namespace benched::os
