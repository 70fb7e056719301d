#pragma once

#include "benched/checkout/build.h"

/// Builds with Bazel apart from the user's own output folder and server. A server that it starts
/// ends with the step, as all descendants do.
namespace benched {

/// A build command that is one `bazel build` of $BENCHED_TARGETS.
struct BazelCommand {
  /// For the shell: the program with its startup options, and the options of the build.
  std::string program = "bazel";
  std::string options;

  static std::optional<BazelCommand> parse(const std::string& command);
};

struct BazelFolders {
  fs::path output_base;
  fs::path disk_cache;
};

/// The labels of the benchmarks. `build` says where and with which log. Throws if Bazel cannot
/// tell.
Strings find_bazel_benchmarks(const BazelCommand& command, const fs::path& output_base, Build build,
                              os::Launcher& launcher);

/// Builds them, and leaves a link to each in `own_build_folder`.
void build_with_bazel(const BazelCommand& command, const BazelFolders& folders, Build build,
                      os::Launcher& launcher, const os::Heartbeat& heartbeat);

}  // namespace benched
