#pragma once

#include <vector>

#include "benched/base/sink.h"
#include "benched/config/config.h"
#include "benched/os/process.h"

/// Sees to it that a run measures today's sources, and not an executable that was built before
/// them.
namespace benched {

struct Program {
  /// Empty for a command that has no single one.
  fs::path file;
  /// Whether the config names it, so that the config's build command can be trusted to make it.
  bool is_configured = false;
  bool is_command = false;
};

/// The tasks of a job array share a folder, where one must not run what another is still linking.
/// Others wait for as long as the result lives.
os::Descriptor await_other_builds(const Config& config, Sink& sink);

/// Builds those that are older than the sources, with the config's command unless that
/// `has_just_run`, or in their CMake build folder. Throws for one that it cannot build.
void refresh_programs(const Config& config, const std::vector<Program>& programs, bool has_just_run,
                      os::Launcher& launcher, Sink& sink);

/// Runs the config's build command in the user's own tree.
void build_in_place(const Config& config, os::Launcher& launcher, Sink& sink);

/// Whether the last such build was cut short.
bool has_unfinished_build(const Config& config);

}  // namespace benched
