#pragma once

#include <optional>
#include <string>

#include "benched/base/sink.h"
#include "benched/config/config.h"
#include "benched/os/process.h"
#include "benched/checkout/revisions.h"

namespace benched {

struct BuiltCheckout {
  /// The top of the project's checkout. Any others lie around it as they do for the user.
  fs::path top;
  /// Where its benchmark executables are.
  std::vector<fs::path> benchmark_paths;
  /// Equal for equal sources.
  std::string source_digest;
};

/// Checks revisions out and builds them away from the user's tree. Each named slot keeps its build,
/// so the next one is incremental, or skipped when nothing changed. It can be deleted at any time.
class BuildCache {
 public:
  /// Waits for any other benched that is using this project's cache.
  BuildCache(const Config& config, Checkouts checkouts, os::Launcher& launcher, Sink& sink);

  /// Without a commit, a snapshot of the working tree. Slots that are compared need names of equal
  /// length, since paths end up in executables.
  BuiltCheckout build(const std::string& slot, const std::optional<std::string>& commit);

 private:
  std::string check_out(const fs::path& slot, const std::optional<std::string>& commit);
  [[nodiscard]] bool is_source(const fs::path& untracked) const;
  /// The innermost of the checkouts that it lies in.
  [[nodiscard]] fs::path tree_with(const fs::path& path) const;
  [[nodiscard]] std::vector<fs::path> benchmark_paths(const fs::path& project) const;

  const Config* config_;
  Checkouts checkouts_;
  /// The top of each checkout, and the folder that holds them all.
  std::vector<fs::path> trees_;
  fs::path common_;
  os::Launcher* launcher_;
  Sink* sink_;
  fs::path folder_;
  os::Descriptor lock_;
};

}  // namespace benched
