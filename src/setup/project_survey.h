#pragma once

#include <string>

#include "benched/base/sink.h"
#include "benched/base/text.h"
#include "benched/os/files.h"
#include "benched/os/process.h"

/// Asks a project's build system how its benchmarks are built.
namespace benched {

/// What a CI job must have to build the benchmarks.
struct Needs {
  /// On Debian and Ubuntu.
  Strings packages{"g++", "make"};
  /// What the build looks for with find_package, whose Debian names are not known.
  Strings others;
  std::pair<int, int> cmake;
  /// "g++" or "clang", where the build names one, and its version, or 0 for any.
  std::string compiler;
  int compiler_version = 0;
  /// The version of the plain `g++` that the user builds with.
  int usual_gcc = 0;
  bool has_bazel = false;
};

/// How a project builds its benchmarks, as its build system tells without compiling them.
struct Survey {
  /// Relative to the project.
  Strings benchmark_paths;
  /// The steps, for the shell. None where the build system is unknown.
  Strings build_steps;
  Needs needs;
  /// Those that link Google Benchmark.
  Strings targets;
  /// Why there are none. Empty for a build system that cannot be asked.
  std::string obstacle;
  /// Whether that is a step that failed, so that there may well be some.
  bool has_failed = false;
  /// What is worth saying of the choices in it.
  Strings notes;
  Strings warnings;
  /// Whether there are Google Benchmark executables already.
  bool is_built = false;
};

/// Text as the shell must be given it.
std::string within_double_quotes(std::string text);
std::string shell_word(const std::string& text);

bool has_build_system(const fs::path& folder);

/// Runs a line for the shell in the project. Returns its output if it fails.
std::optional<std::string> try_step(const std::string& command, const fs::path& root,
                                    os::Launcher& launcher, Sink& sink);

/// Of the build systems at the top, and then of those in subfolders, the first that has benchmarks.
Survey survey_project(const fs::path& root, Sink& sink);

/// Builds as the project's preset says, or else as the user's own build folder was configured.
/// `source` is the folder with the top CMakeLists.txt, from `root`.
Survey survey_cmake(const fs::path& root, const fs::path& source,
                    const std::vector<fs::path>& executables, Sink& sink);

/// `source` is the folder with the top meson.build, from `root`.
Survey survey_meson(const fs::path& root, const fs::path& source, Sink& sink);

}  // namespace benched
