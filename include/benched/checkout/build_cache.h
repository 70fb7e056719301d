#pragma once

#include "benched/base/sink.h"
#include "benched/checkout/built_checkout.h"
#include "benched/config/config.h"
#include "benched/os/git.h"
#include "benched/os/process.h"

/// Checks the subject's revisions out and builds them away from the user's tree. Each named slot
/// keeps its build, so the next one is skipped when nothing changed, and incremental where that is
/// safe. The cache can be deleted at any time.
namespace benched {

class SourceCopy;

/// A hash of all that makes one build unlike another of the same sources: the command, the
/// compilers and the variables that they read.
std::string build_recipe(const Config& config);

class BuildCache {
 public:
  /// Waits for any other benched that is using this project's cache.
  BuildCache(const Config& config, os::Launcher& launcher, Sink& sink);
  BuildCache(BuildCache&&) = default;
  BuildCache& operator=(BuildCache&&) = delete;
  ~BuildCache();

  /// Without a commit, a snapshot of the subject's working tree. A suite in another repository is
  /// always taken as it is now. Slots that are compared need names of equal length, since paths end
  /// up in executables.
  /// `config` is the cache's own, or a variant of it.
  BuiltCheckout build(const Config& config, const std::string& slot,
                      const std::optional<std::string>& commit);
  /// The seconds that a build from nothing takes, without a compiler cache.
  double time_clean_build(const Config& config, const std::optional<std::string>& commit);

 private:
  SourceCopy copy_sources(const BuiltCheckout& built, const std::optional<std::string>& commit);
  [[nodiscard]] bool is_without_secrets(const SourceCopy& copy, const std::string& title) const;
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
  /// The slots that may hold a secret, whose builds last only as long as this does.
  std::vector<fs::path> unchecked_;
};

}  // namespace benched
