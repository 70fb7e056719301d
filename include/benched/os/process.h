#pragma once

#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "benched/base/text.h"
#include "benched/base/time.h"
#include "benched/os/environment.h"
#include "benched/os/files.h"
#include "benched/os/secrets.h"

/// Starts child processes, and reports how they ended and what they used.
namespace benched::os {

inline constexpr const char* own_program = "/proc/self/exe";
inline constexpr std::size_t error_tail_limit = 4096;
inline constexpr std::size_t output_limit = std::size_t{64} << 20;

/// What becomes of stdout. A transcript has stderr in it too.
enum class Output { discard, capture, transcript };

struct Process {
  /// The first is the program's path: PATH is not searched.
  Strings arguments;
  Variables variables = inherited_variables();
  /// Empty for benched's own.
  fs::path working_directory;
  Output output = Output::discard;
  std::optional<double> timeout_seconds;
  /// Whether what it leaves running after a success lives on until a later process ends.
  bool keeps_descendants = false;
  /// A program's path and its arguments, to start in front of `arguments`.
  Strings wrapper;
  /// The file on its stdin.
  fs::path input = "/dev/null";
  /// False for a short step that must finish after Ctrl-C too, such as storing the run.
  bool is_interruptible = true;
  /// Whether it is asked to stop before it is killed, so that it can remove half-written files.
  bool cleans_up = false;
};

enum class Ending { exited, signalled, timed_out, interrupted };

struct Outcome {
  Ending ending = Ending::exited;
  /// The exit code or the signal.
  int code = 0;
  double wall_seconds = 0;
  double cpu_seconds = 0;
  std::int64_t peak_memory_bytes = 0;
  /// The first 64 MiB, where captured.
  std::string output;
  /// The end of stderr, without the secrets in its variables.
  std::string error_tail;

  [[nodiscard]] bool succeeded() const { return ending == Ending::exited && code == 0; }
  /// As a shell has it: 128 plus the signal, where one ended it.
  [[nodiscard]] int exit_code() const { return ending == Ending::exited ? code : 128 + code; }
  /// "exited with code 1", "killed by SIGSEGV (Segmentation fault)"
  [[nodiscard]] std::string describe() const;
  /// The end of stderr, as text.
  [[nodiscard]] std::string complaint() const;
  /// How it ended, and on further lines its complaint.
  [[nodiscard]] std::string explain() const;
};

/// `advanced` starts the timeout afresh, and `give_up` ends the process as interrupted.
enum class Pulse { waiting, advanced, give_up };

/// Called about ten times a second during a wait.
using Heartbeat = std::function<Pulse()>;

/// Runs processes one at a time, through a supervisor process of its own (see supervisor.h).
class Launcher {
 public:
  Launcher();
  Launcher(const Launcher&) = delete;
  Launcher& operator=(const Launcher&) = delete;
  ~Launcher();

  /// When this returns, the process is gone, and its descendants unless it keeps them.
  Outcome run(const Process& process, const Heartbeat& heartbeat = {});

  /// The two halves of `run`, so that several launchers can have a process at once.
  void start(const Process& process);
  Outcome wait(const Heartbeat& heartbeat);

  /// All that it starts descends from this process, even what detaches itself.
  [[nodiscard]] pid_t supervisor() const { return supervisor_; }

 private:
  bool collect(Outcome& outcome);
  void send(const std::string& message);

  pid_t supervisor_ = 0;
  Descriptor channel_;
  Descriptor output_;
  Descriptor errors_;
  Output wanted_output_ = Output::discard;
  std::optional<double> timeout_seconds_;
  bool is_interruptible_ = true;
  Secrets secrets_{Variables()};
};

/// `setting` with these words, the first of which is looked up as a shell would. A program that is
/// not found is left for its start to report.
Process with_words(Process setting, Strings words);

}  // namespace benched::os
