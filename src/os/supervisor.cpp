#include "benched/os/supervisor.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>

#include "descendants.h"

namespace benched::os {
namespace {

constexpr int channel = STDIN_FILENO;
constexpr double clean_up_seconds = 5;

/// Followed by `size` bytes: the working directory, input file, arguments and variables, each
/// ending in NUL. A request without arguments means "stop".
struct RequestHeader {
  std::uint32_t size = 0;
  std::uint32_t argument_count = 0;
  Output output = Output::discard;
  int keeps_descendants = 0;
  int cleans_up = 0;
};

struct Request {
  RequestHeader header;
  std::string words;
};

std::string encode(const RequestHeader& header, const std::string& words) {
  return std::string(reinterpret_cast<const char*>(&header), sizeof header) + words;
}

/// Nothing once benched is gone.
std::optional<Request> receive() {
  Request request;
  if (!read_exactly(channel, &request.header, sizeof request.header)) return std::nullopt;
  request.words.resize(request.header.size);
  if (!read_exactly(channel, request.words.data(), request.words.size())) return std::nullopt;
  return request;
}

[[noreturn]] void become(Request& request) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::signal(SIGPIPE, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  const int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
  if (nothing < 0) _exit(127);
  if (request.header.output == Output::discard) dup2(nothing, STDOUT_FILENO);

  std::vector<char*> words;
  for (std::size_t at = 0; at < request.words.size(); at += std::strlen(words.back()) + 1) {
    words.push_back(&request.words[at]);
  }
  const char* folder = words[0];
  const int input = open(words[1], O_RDONLY | O_CLOEXEC);
  if (input < 0 || dup2(input, STDIN_FILENO) < 0) _exit(127);
  words.insert(words.begin() + 2 + request.header.argument_count, nullptr);
  words.push_back(nullptr);
  const bool entered = *folder == '\0' || chdir(folder) == 0;
  if (entered) execve(words[2], &words[2], &words[3 + request.header.argument_count]);
  write_all(STDERR_FILENO, fmt::format("cannot {} {}: {}\n", entered ? "execute" : "enter",
                                       entered ? words[2] : folder, last_error()));
  _exit(127);
}

void kill_children() {
  for (const std::string& name : visible_names("/proc")) {
    const auto process = static_cast<pid_t>(parse_integer(name).value_or(0));
    if (process != 0 && parent_of(process) == getpid()) kill(process, SIGKILL);
  }
}

/// Each generation that is killed leaves its own children to this process.
void end_descendants() {
  for (pid_t reaped = 0; (reaped = waitpid(-1, nullptr, WNOHANG)) >= 0;) {
    if (reaped != 0) continue;
    kill_children();
    usleep(1000);
  }
}

/// A child that has ended, or 0. It is not reaped, so that `wait4` can tell what it used.
pid_t peek_at_ended() {
  siginfo_t ended{};
  waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT);
  return ended.si_pid;
}

/// A shell ends at once, so it is the whole group that has to be waited for.
void ask_to_stop(pid_t child) {
  kill(-child, SIGTERM);
  const auto is_running = [&](const std::string& name) {
    const auto process = static_cast<pid_t>(parse_integer(name).value_or(0));
    return process != 0 && getpgid(process) == child && !has_ended(process);
  };
  for (const Stopwatch stopwatch; stopwatch.seconds() < clean_up_seconds &&
                                  std::ranges::any_of(visible_names("/proc"), is_running);)
    usleep(10'000);
}

double seconds_in(const timeval& time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
}

Report run(Request& request, int child_signals) {
  const Stopwatch stopwatch;
  const pid_t child = fork();
  if (child == 0) become(request);
  if (child < 0) {
    write_all(STDERR_FILENO, fmt::format("cannot fork: {}\n", last_error()));
    return {.wait_status = W_EXITCODE(127, 0)};
  }
  int status = 0;
  rusage usage{};
  std::array<pollfd, 2> sources{{{channel, POLLIN, 0}, {child_signals, POLLIN, 0}}};
  for (pid_t ended = 0; (ended = peek_at_ended()) != child;) {
    if (ended != 0) waitpid(ended, nullptr, 0);
    if (ended != 0 || poll(sources.data(), sources.size(), -1) <= 0) continue;
    signalfd_siginfo signal{};
    if (sources[1].revents != 0) read_exactly(child_signals, &signal, sizeof signal);
    // A stop request or a closed channel. It stays unread for the main loop.
    if (sources[0].revents != 0) {
      if (request.header.cleans_up != 0) ask_to_stop(child);
      kill(child, SIGKILL);
      sources[0] = {-1, 0, 0};
    }
  }
  const double wall_seconds = stopwatch.seconds();
  wait4(child, &status, 0, &usage);
  const Report report{status, usage.ru_maxrss * 1024, wall_seconds,
                      seconds_in(usage.ru_utime) + seconds_in(usage.ru_stime)};
  if (status != 0 || request.header.keeps_descendants == 0) end_descendants();
  return report;
}

}  // namespace

std::string encode_start(const Process& process) {
  std::string words;
  const auto add = [&](const std::string& word) {
    words.append(word, 0, word.find('\0')).push_back('\0');
  };
  add(process.working_directory);
  add(process.input);
  for (const std::string& argument : process.wrapper) add(argument);
  for (const std::string& argument : process.arguments) add(argument);
  for (const auto& [name, value] : process.variables) add(fmt::format("{}={}", name, value));
  return encode({static_cast<std::uint32_t>(words.size()),
                 static_cast<std::uint32_t>(process.wrapper.size() + process.arguments.size()),
                 process.output, process.keeps_descendants ? 1 : 0, process.cleans_up ? 1 : 0},
                words);
}

std::string encode_stop() { return encode({}, ""); }

int supervise() {
  prctl(PR_SET_NAME, std::string(supervisor_name).c_str());
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  std::signal(SIGCHLD, SIG_DFL);
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGCHLD);
  const Descriptor child_signals(signalfd(-1, &signals, SFD_CLOEXEC));
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) sigaddset(&signals, signal);
  sigprocmask(SIG_BLOCK, &signals, nullptr);

  while (auto request = receive()) {
    if (request->header.argument_count == 0) continue;
    const Report report = run(*request, child_signals.get());
    write_all(channel, {reinterpret_cast<const char*>(&report), sizeof report});
  }
  end_descendants();
  return 0;
}

}  // namespace benched::os
