#pragma once

#include "benched/base/sink.h"
#include "benched/config/config.h"
#include "benched/os/git.h"
#include "benched/os/process.h"

/// Checks the subject's revisions out and builds them away from the user's tree. Each named slot
/// keeps its build, so the next one is incremental, or skipped when nothing changed. The cache can
/// be deleted at any time.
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

  /// A path outside the checkouts stays as it is.
  [[nodiscard]] fs::path copy_of(const fs::path& path) const;
  [[nodiscard]] fs::path original_of(const fs::path& copy) const;
};

class BuildCache {
 public:
  /// Waits for any other benched that is using this project's cache.
  BuildCache(const Config& config, os::Launcher& launcher, Sink& sink);

  /// Without a commit, a snapshot of the subject's working tree. A suite in another repository is
  /// always taken as it is now. Slots that are compared need names of equal length, since paths end
  /// up in executables.
  BuiltCheckout build(const std::string& slot, const std::optional<std::string>& commit);

 private:
  std::string check_out(const fs::path& slot, const std::optional<std::string>& commit);
  [[nodiscard]] bool is_source(const fs::path& untracked) const;
  /// The innermost of the checkouts that it lies in.
  [[nodiscard]] fs::path tree_with(const fs::path& path) const;

  const Config* config_;
  /// The subject's comes first.
  std::vector<os::Repository> repositories_;
  std::vector<fs::path> trees_;
  fs::path common_;
  os::Launcher* launcher_;
  Sink* sink_;
  fs::path folder_;
  os::Descriptor lock_;
};

}  // namespace benched
