#pragma once

#include <map>
#include <vector>

#include "benched/os/process.h"

/// A build that benched made in its cache, and how to run it without any of the user's own.
namespace benched {

/// Copies of the project, and of a suite or a subject in another repository. They lie around each
/// other as they do for the user.
struct BuiltCheckout {
  /// The top of each of the user's checkouts, and the folder that holds them all.
  std::vector<fs::path> trees;
  fs::path common;
  /// The copy of that folder.
  fs::path folder;
  /// Where its benchmark executables are.
  std::vector<fs::path> benchmark_paths;
  /// Equal for equal sources.
  std::string source_digest;
  /// The programs and shared libraries that the build made, by their names.
  std::multimap<std::string, fs::path> products;

  /// Where the build noted its links, if it did.
  [[nodiscard]] fs::path link_records() const { return folder.parent_path() / "links"; }
  /// A path outside the checkouts stays as it is.
  [[nodiscard]] fs::path copy_of(const fs::path& path) const;
  [[nodiscard]] fs::path original_of(const fs::path& copy) const;

  /// Where a variable would find the user's build of something, it finds this one's first.
  void redirect(os::Variables& variables) const;
  /// Has the program load this build's libraries, and not installed ones of the same names.
  void prefer_own_libraries(os::Process& process) const;
};

}  // namespace benched
