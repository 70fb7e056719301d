// The first process of each container: `monitor MILLISECONDS [COMMAND...]`. It is linked statically
// and mounted, so any image will do. Being inside, it sees the cgroup wherever the engine runs, and
// can read its peak before it goes.
//
// The command's output goes to stdout. These lines go to stderr, with -1 for what cannot be read:
//   #start  SECONDS_SINCE_1970
//   #sample SECONDS CURRENT ANON SHMEM SWAP PEAK
//   #end    SECONDS WAIT_STATUS PEAK OOM_KILLS CPU_SECONDS SWAP_LIMIT
// It ends, and so the container does, when the command does or stdin closes.
#include <fcntl.h>
#include <poll.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <string_view>

namespace {

double seconds_of(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

/// The number after `key` at the start of a line, or -1.
long long read_number(const char* path, std::string_view key = "") {
  std::array<char, 8192> text{};
  const int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return -1;
  const ssize_t size = read(file, text.data(), text.size() - 1);
  close(file);
  for (const char* line = size > 0 ? text.data() : nullptr; line != nullptr;) {
    if (std::string_view(line).starts_with(key)) {
      char* end = nullptr;
      const long long number = std::strtoll(line + key.size(), &end, 10);
      return end == line + key.size() ? -1 : number;
    }
    line = std::strchr(line, '\n');
    if (line != nullptr) ++line;
  }
  return -1;
}

long long peak() { return read_number("/sys/fs/cgroup/memory.peak"); }
long long oom_kills() { return read_number("/sys/fs/cgroup/memory.events", "oom_kill "); }
long long cpu_microseconds() { return read_number("/sys/fs/cgroup/cpu.stat", "usage_usec "); }

void sample(double seconds) {
  // Before the peak, which could otherwise be the lower of the two.
  const long long current = read_number("/sys/fs/cgroup/memory.current");
  dprintf(STDERR_FILENO, "#sample %.3f %lld %lld %lld %lld %lld\n", seconds, current,
          read_number("/sys/fs/cgroup/memory.stat", "anon "),
          read_number("/sys/fs/cgroup/memory.stat", "shmem "),
          read_number("/sys/fs/cgroup/memory.swap.current"), peak());
}

[[noreturn]] void become(char** command, const sigset_t& blocked) {
  sigprocmask(SIG_UNBLOCK, &blocked, nullptr);
  // When memory runs out, the kernel should not pick the process that reports it.
  dprintf(open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC), "500");
  if (const int empty = open("/dev/null", O_RDONLY | O_CLOEXEC); empty >= 0)
    dup2(empty, STDIN_FILENO);
  dup2(STDOUT_FILENO, STDERR_FILENO);
  if (*command == nullptr) _exit(0);
  execvp(*command, command);
  dprintf(STDERR_FILENO, "cannot execute %s in the container: %s\n", *command,
          std::strerror(errno));
  _exit(127);
}

/// Orphans come to the first process too.
bool reap(pid_t child, int& status) {
  for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
    if (ended == child) return true;
  }
  return false;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 2) return 2;
  const double interval = std::strtod(argv[1], nullptr) / 1000;
  sigset_t blocked;
  sigemptyset(&blocked);
  sigaddset(&blocked, SIGCHLD);
  sigprocmask(SIG_BLOCK, &blocked, nullptr);
  std::array<pollfd, 2> sources{
      {{STDIN_FILENO, POLLIN, 0}, {signalfd(-1, &blocked, SFD_CLOEXEC), POLLIN, 0}}};

  dprintf(STDERR_FILENO, "#start %.6f\n", seconds_of(CLOCK_REALTIME));
  const long long cpu_before = cpu_microseconds();
  const double start = seconds_of(CLOCK_MONOTONIC);
  const auto elapsed = [&] { return seconds_of(CLOCK_MONOTONIC) - start; };
  const pid_t child = fork();
  if (child == 0) become(argv + 2, blocked);
  if (child < 0) return 1;
  int status = 0;
  for (double due = interval; !reap(child, status);) {
    poll(sources.data(), sources.size(),
         static_cast<int>(std::max(due - elapsed(), 0.0) * 1000) + 1);
    if (sources[0].revents != 0) return 1;
    signalfd_siginfo signal{};
    if (sources[1].revents != 0 && read(sources[1].fd, &signal, sizeof signal) < 0) return 1;
    if (elapsed() < due) continue;
    sample(elapsed());
    due = std::max(due + interval, elapsed());
    // The other workers may wait for ever for the one that was killed.
    if (oom_kills() > 0) kill(child, SIGKILL);
  }
  const double seconds = elapsed();
  const double cpu_seconds = static_cast<double>(cpu_microseconds() - cpu_before) / 1e6;
  sample(seconds);
  dprintf(STDERR_FILENO, "#end %.6f %d %lld %lld %.6f %lld\n", seconds, status, peak(), oom_kills(),
          cpu_seconds, read_number("/sys/fs/cgroup/memory.swap.max"));
  return 0;
}
