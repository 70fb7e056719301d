#pragma once

#include <sys/types.h>

#include <nlohmann/json.hpp>
#include <string>

#include "benched/os/environment.h"
#include "support/checks.h"

namespace benched::test {

using Json = nlohmann::json;

/// What the scripted fixture's settings add to a benchmark's name.
inline std::string scripted() { return "/iterations:1/manual_time"; }

struct Result {
  int code = 0;
  std::string out;
  std::string err;
  long peak_memory_kib = 0;

  [[nodiscard]] Json json() const;
  /// Fails the test, showing the output, unless the exit code is `expected`.
  const Result& exits(int expected) const;  // NOLINT(modernize-use-nodiscard): it is the check
};

/// A folder in which the real benched runs, with none of this machine's CI or git settings.
class Project {
 public:
  Project();

  [[nodiscard]] fs::path path(const std::string& relative = "") const;
  void write(const std::string& relative, const std::string& text) const;
  [[nodiscard]] std::string read(const std::string& relative) const;
  /// Copies a program of tests/fixtures.
  void install(const std::string& fixture, const std::string& relative) const;
  /// Makes `relative` a benchmark executable that follows these lines (see scripted.cpp).
  void script(const Strings& lines, const std::string& relative = "build/bench") const;

  /// Scripts old/bench and new/bench, and returns the start of an `ab` of their folders. Its budget
  /// is ample, so that how a test ends never depends on the machine's speed.
  [[nodiscard]] std::string two_builds(const Strings& base, const Strings& head) const;

  /// `command` is for /bin/sh, with benched on the PATH. It must exit with `expected`.
  Result shell(const std::string& command, int expected = 0);
  /// Runs `benched ARGUMENTS`.
  Result benched(const std::string& arguments, int expected = 0);
  /// Runs `benched ARGUMENTS --format json`.
  Json json(const std::string& arguments, int expected = 0);
  /// Stores a quick run of `script(lines)`, and returns its id.
  std::string record(const Strings& lines, const std::string& arguments = "", int expected = 0);
  /// Commits everything but build/, making the repository first if need be. Returns the hash.
  std::string commit(const std::string& message);

  /// Starts `benched ARGUMENTS` in a process group of its own.
  pid_t start(const std::string& arguments);
  Result finish(pid_t process);
  /// Runs benched in a pseudo-terminal, and returns all that it wrote there.
  std::string in_terminal(const std::string& arguments, unsigned short columns);
  /// Waits until the file has a line that starts with `start`, and returns the rest of that line.
  [[nodiscard]] std::string await_line(const std::string& relative, const std::string& start) const;

  /// The stored document of a run.
  [[nodiscard]] fs::path document(const std::string& run_id) const;
  /// Applies a JSON merge patch to a stored run, as if it had been made elsewhere.
  void patch(const std::string& run_id, const Json& changes) const;

  os::Variables variables;

 private:
  pid_t spawn(const std::string& command);
  [[noreturn]] void become_shell(const std::string& command);

  os::TemporaryFolder folder_;
};

/// The first measurement or row whose id has `part`. Fails the test when there is none.
Json find(const Json& items, const std::string& part);

/// "a regressed!, b unchanged", where ! marks a row that fails the gate.
std::string verdicts(const Json& comparison);

/// A stored run's median of a measure.
double median(const Json& run, const std::string& part, const std::string& measure = "time");

std::size_t count(const std::string& text, const std::string& part);

/// Whether this fixture was built. If not, the test is skipped, or in CI failed.
bool has_fixture(const std::string& name);

/// Puts an optional program on the project's PATH. Without it, the test is skipped, or in CI
/// failed.
bool provide(Project& project, const std::string& program);

/// Returns false, having marked the test as skipped. In CI it fails the test.
bool skip_for_lack_of(const std::string& what);

/// Whether benched can write HTML. If not, the test is skipped, or in CI failed.
bool has_web();

/// What is wrong with a document according to assets/schema. Empty when nothing is.
std::string schema_errors(const Json& document, const std::string& kind = "run");

}  // namespace benched::test
