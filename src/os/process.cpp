#include "benched/os/process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cmath>
#include <cstring>

#include "benched/base/error.h"
#include "benched/base/log.h"
#include "benched/base/unicode.h"
#include "benched/os/interrupt.h"
#include "benched/os/secrets.h"
#include "benched/os/supervisor.h"

namespace benched::os {
namespace {

constexpr int heartbeat_milliseconds = 100;

struct Ends {
  Descriptor ours;
  Descriptor theirs;
};

Ends open_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw system_error("no pipe: {}", last_error());
  fcntl(ends[0], F_SETFL, O_NONBLOCK);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Ends open_channel() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw system_error("no socket pair: {}", last_error());
  }
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

/// `stopped` is why it was killed, if it was.
void complete(Outcome& outcome, const Report& report, std::optional<Ending> stopped) {
  const bool exited = WIFEXITED(report.wait_status);
  outcome.code = exited ? WEXITSTATUS(report.wait_status) : WTERMSIG(report.wait_status);
  outcome.ending = exited ? Ending::exited : stopped.value_or(Ending::signalled);
  outcome.wall_seconds = report.wall_seconds;
  outcome.cpu_seconds = report.cpu_seconds;
  outcome.peak_memory_bytes = report.peak_memory_bytes;
}

void log_start(const Process& process) {
  Strings words = process.wrapper;
  words.insert(words.end(), process.arguments.begin(), process.arguments.end());
  std::error_code gone;
  const fs::path folder = fs::current_path(gone) / process.working_directory;
  log_debug("starting in {}: {}", folder.lexically_normal().string(),
            masked_command(words, process.variables));
}

Error supervisor_lost() {
  return system_error("the process that supervises benchmarks was killed; is memory short?");
}

}  // namespace

std::string Outcome::describe() const {
  switch (ending) {
    case Ending::exited:
      return fmt::format("exited with code {}", code);
    case Ending::signalled: {
      const char* name = sigabbrev_np(code);
      return fmt::format("was killed by SIG{} ({})", name != nullptr ? name : "RT",
                         strsignal(code));
    }
    case Ending::timed_out:
      return "timed out";
    case Ending::interrupted:
      break;
  }
  return "was interrupted";
}

std::string Outcome::complaint() const { return valid_utf8(trim(error_tail)); }

std::string Outcome::explain() const { return join_known({describe(), complaint()}, "\n"); }

Launcher::Launcher() {
  Ends channel = open_channel();
  Ends output = open_pipe();
  Ends errors = open_pipe();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, channel.theirs.get(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output.theirs.get(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors.theirs.get(), STDERR_FILENO);
  // In a group of its own, the supervisor outlives a signal to benched's group, and can clean up.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  std::string name(supervisor_name);
  const std::array<char*, 2> arguments{name.data(), nullptr};
  errno = posix_spawn(&supervisor_, own_program, &actions, &attributes, arguments.data(), environ);
  const bool started = errno == 0;
  const std::string reason = last_error();
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (!started) throw system_error("cannot start {}: {}", own_program, reason);
  channel_ = std::move(channel.ours);
  output_ = std::move(output.ours);
  errors_ = std::move(errors.ours);
}

Launcher::~Launcher() {
  shutdown(channel_.get(), SHUT_RDWR);
  TEMP_FAILURE_RETRY(waitpid(supervisor_, nullptr, 0));
}

Outcome Launcher::run(const Process& process, const Heartbeat& heartbeat) {
  if (interrupt_signal() != 0 && process.is_interruptible) return {.ending = Ending::interrupted};
  start(process);
  return wait(heartbeat);
}

void Launcher::start(const Process& process) {
  if (log_channel()) log_start(process);
  timeout_seconds_ = process.timeout_seconds;
  wanted_output_ = process.output;
  is_interruptible_ = process.is_interruptible;
  secrets_ = Secrets(process.variables);
  send(encode_start(process));
}

Outcome Launcher::wait(const Heartbeat& heartbeat) {
  Outcome outcome;
  std::optional<Ending> stopped;
  Stopwatch since_progress;
  Stopwatch since_heartbeat;
  std::array<pollfd, 3> sources{
      {{channel_.get(), POLLIN, 0}, {output_.get(), POLLIN, 0}, {errors_.get(), POLLIN, 0}}};
  while (poll(sources.data(), sources.size(), heartbeat_milliseconds) <= 0 ||
         sources[0].revents == 0) {
    collect(outcome);
    if (stopped) continue;
    if (heartbeat && since_heartbeat.seconds() * 1000 >= heartbeat_milliseconds) {
      since_heartbeat = {};
      const Pulse pulse = heartbeat();
      if (pulse == Pulse::advanced) since_progress = {};
      if (pulse == Pulse::give_up) stopped = Ending::interrupted;
    }
    if (since_progress.seconds() > timeout_seconds_.value_or(INFINITY)) {
      stopped = Ending::timed_out;
    }
    if (interrupt_signal() != 0 && is_interruptible_) stopped = Ending::interrupted;
    if (stopped) send(encode_stop());
  }
  Report report;
  if (!read_exactly(channel_.get(), &report, sizeof report)) throw supervisor_lost();
  while (collect(outcome)) {
  }
  complete(outcome, report, stopped);
  // Before it is cut short, which could leave a part of one.
  std::string& tail = outcome.error_tail = secrets_.mask(std::move(outcome.error_tail));
  if (tail.size() > error_tail_limit) tail.erase(0, tail.size() - error_tail_limit);
  // A CI runner that cancels a job signals the benchmark too, which is no fault of the benchmark.
  if (interrupt_signal() != 0 && is_interruptible_ && !outcome.succeeded())
    outcome.ending = Ending::interrupted;
  return outcome;
}

/// Takes one buffer from each pipe, and says whether there was anything to take.
bool Launcher::collect(Outcome& outcome) {
  std::array<char, 65536> buffer;
  const ssize_t printed = read(output_.get(), buffer.data(), buffer.size());
  if (printed > 0 && outcome.output.size() < output_limit) {
    outcome.output.append(buffer.data(), printed);
  }
  const ssize_t complained = read(errors_.get(), buffer.data(), buffer.size());
  if (complained > 0) {
    if (wanted_output_ == Output::transcript && outcome.output.size() < output_limit) {
      outcome.output.append(buffer.data(), complained);
    }
    std::string& tail = outcome.error_tail.append(buffer.data(), complained);
    if (tail.size() > 2 * error_tail_limit) tail.erase(0, tail.size() - 2 * error_tail_limit);
  }
  return printed > 0 || complained > 0;
}

void Launcher::send(const std::string& message) {
  if (!write_all(channel_.get(), message)) throw supervisor_lost();
}

Process with_words(Process setting, Strings words) {
  std::string& program = words.front();
  program = has_substring(program, "/")
                ? (setting.working_directory / program).lexically_normal()
                : find_program(program, setting.variables).value_or(program);
  setting.arguments = std::move(words);
  return setting;
}

}  // namespace benched::os
