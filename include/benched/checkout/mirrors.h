#pragma once

#include "benched/base/sink.h"
#include "benched/os/git.h"
#include "benched/os/process.h"

/// Gets the commits of other repositories, for submodules and for the sources of experiments.
namespace benched {

/// Bare copies of other repositories, kept in the cache. Their configs hold no passwords.
class Mirrors {
 public:
  Mirrors(fs::path folder, os::Launcher& launcher, Sink& sink)
      : folder_(std::move(folder)), launcher_(&launcher), sink_(&sink) {}

  /// Fetches only where the copy lacks the commit.
  os::Repository with_commit(const std::string& url, const std::string& commit);
  /// Where a reference such as refs/heads/main is now. Nothing when there is no such one.
  std::optional<std::string> ask(const std::string& url, const std::string& reference);
  [[nodiscard]] os::Launcher& launcher() const { return *launcher_; }

 private:
  fs::path folder_;
  os::Launcher* launcher_;
  Sink* sink_;
};

}  // namespace benched
