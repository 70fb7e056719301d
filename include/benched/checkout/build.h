#pragma once

#include "benched/base/error.h"
#include "benched/base/sink.h"
#include "benched/config/config.h"
#include "benched/os/process.h"

/// Runs a build command, with its output in a log whose end a failure shows.
namespace benched {

/// Where `init` has a project built, so that the user's own build folders stay as they are.
inline constexpr const char* own_build_folder = ".benched/build";

struct Build {
  os::Process process;
  fs::path log;
  /// What the message of a failure has before and after "exited with code 1".
  std::string failure_start;
  std::string advice;
  /// Whether it goes on from an earlier step, whose output stays in the log.
  bool continues_log = false;
};

/// A build that ran to its end and failed. After any other error, it may have been cut short.
struct BuildFailure : Error {
  explicit BuildFailure(const Error& error) : Error(error) {}
};

/// Throws when it fails.
void run_build(const Build& build, os::Launcher& launcher, const os::Heartbeat& heartbeat = {});
/// Throws as that does, for a build that was started in another way.
void require_built(const Build& build, const os::Outcome& outcome);

/// Shows how far a build has come, as its log tells.
os::Heartbeat show_build(const fs::path& log, const std::string& title, Sink& sink);

/// The project in the user's own tree, or a copy of it.
struct ProjectPlace {
  fs::path root;
  fs::path subject;
  /// Its folder in the cache, for what a build keeps outside the sources.
  fs::path home;
  fs::path log;
  /// For messages.
  std::string title;
  /// Whether the build folder is there, and no file that configures it has changed.
  bool is_configured = false;
  /// Where to note the links of a build that is neither CMake's nor Meson's. Empty for nowhere.
  fs::path link_records;
  bool is_timed = false;
};

/// Whether the build command makes just the targets that benched names, if it can tell them.
bool builds_only_benchmarks(const Config& config);

/// Runs the config's build command there.
void build_project(const Config& config, const ProjectPlace& place, os::Launcher& launcher,
                   Sink& sink);

/// Runs a step that is not measured, with all its output added to `log`, less any secrets. A build
/// that it starts is parallel.
os::Outcome run_logged(os::Launcher& launcher, os::Process process, const fs::path& log,
                       const os::Heartbeat& heartbeat = {});

/// The last lines of a log, under a line that names it.
std::string end_of_log(const fs::path& log);

/// For a build that turns out to hold a secret. The pipelines keep ccache's files in benched's
/// cache, which they upload, and those are compressed and cannot be searched.
void clear_compiler_cache(const Config& config);

}  // namespace benched
