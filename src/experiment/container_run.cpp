#include "container_run.h"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "benched/base/error.h"
#include "benched/base/hash.h"
#include "benched/os/lifeline.h"

namespace benched {
namespace {

constexpr const char* monitor_inside = "/.benched-monitor";

/// The engine reads it as a line of CSV.
std::string mount_option(const fs::path& from, const fs::path& to, bool is_writable) {
  const auto field = [](const std::string& text) {
    return "\"" + replace_all(text, "\"", "\"\"") + "\"";
  };
  return fmt::format("--mount=type=bind,{},{}{}", field("source=" + from.string()),
                     field("target=" + to.string()), is_writable ? "" : ",readonly");
}

Strings limit_options(const ContainerJob& job) {
  Strings words;
  if (job.memory_limit) {
    for (const char* name : {"memory", "memory-swap"})
      words.push_back(fmt::format("--{}={:.0f}", name, *job.memory_limit));
  }
  if (job.spec.cpus) words.push_back(fmt::format("--cpus={}", *job.spec.cpus));
  if (job.spec.shm_bytes) words.push_back(fmt::format("--shm-size={:.0f}", *job.spec.shm_bytes));
  if (!job.spec.network.empty()) words.push_back("--network=" + job.spec.network);
  if (!job.spec.platform.empty()) words.push_back("--platform=" + job.spec.platform);
  return words;
}

/// A file of variables cannot hold a value of several lines.
bool fits_line(const std::string& value) {
  return value.find_first_of("\r\n") == std::string::npos;
}

std::string variable_lines(const os::Variables& variables) {
  std::string lines;
  for (const auto& [name, value] : variables) {
    if (fits_line(value)) lines += fmt::format("{}={}\n", name, value);
  }
  return lines;
}

Strings run_words(const Engine& engine, const ContainerJob& job, const std::string& name,
                  const fs::path& monitor, const fs::path& variables) {
  Strings words{
      engine.program(), "run", "--rm", "--interactive", "--name=" + name, "--cgroupns=private",
      "--log-driver=none", "--no-healthcheck",
      // SELinux would keep it from its mounts. The other way is to relabel the user's files for
      // good.
      "--security-opt=label=disable",
      engine.facts().is_rootless ? "--user=0:0" : fmt::format("--user={}:{}", getuid(), getgid()),
      "--workdir=" + job.working_directory.string(), "--env-file=" + variables.string(),
      fmt::format("--entrypoint={}", monitor_inside), mount_option(monitor, monitor_inside, false)};
  if (engine.is_podman()) words.emplace_back("--http-proxy=false");
  for (const auto& [variable, value] : job.variables) {
    if (!fits_line(value)) words.push_back(fmt::format("--env={}={}", variable, value));
  }
  for (const auto& [path, is_writable] : job.mounts)
    words.push_back(mount_option(path, path, is_writable));
  std::ranges::copy(limit_options(job), std::back_inserter(words));
  words.insert(words.end(), {job.image_id, fmt::format("{}", job.interval * 1000)});
  words.insert(words.end(), job.words.begin(), job.words.end());
  return words;
}

/// Hands over the whole lines that a file has gained.
class LineFollower {
 public:
  explicit LineFollower(const fs::path& file) : stream_(file) {}

  void read_into(MonitorLog& log) {
    for (std::string more; std::getline(stream_, more);) {
      line_ += more;
      if (!stream_.eof()) log.add(std::exchange(line_, ""));
    }
    stream_.clear();
  }

 private:
  std::ifstream stream_;
  std::string line_;
};

void take_end(const MonitorLog::End& end, ContainerResult& result) {
  const bool exited = WIFEXITED(end.wait_status);
  result.outcome = {.ending = exited ? os::Ending::exited : os::Ending::signalled,
                    .code = exited ? WEXITSTATUS(end.wait_status) : WTERMSIG(end.wait_status),
                    .wall_seconds = end.seconds,
                    .cpu_seconds = end.cpu_seconds};
  result.was_out_of_memory = end.had_oom_kill;
}

}  // namespace

ContainerResult run_container(Engine& engine, const ContainerJob& job, const fs::path& scratch,
                              const std::function<void(const MonitorLog&)>& watch) {
  if (monitor_program().empty())
    throw input_error("this benched was built without a static C library, which containers need");
  os::create_folders(scratch);
  const os::TemporaryFolder own(scratch);
  const fs::path monitor = own.path() / "monitor";
  const fs::path said = own.path() / "stderr";
  os::write_file(monitor, monitor_program());
  fs::permissions(monitor, fs::perms::all & ~(fs::perms::group_write | fs::perms::others_write));
  os::write_file(said, "");
  const std::string name = "benched-" + random_id();
  // A rootless engine cannot open a file in benched's memory. Only the user may enter this folder.
  const fs::path variables = own.path() / "variables";
  os::write_file(variables, variable_lines(job.variables));
  const os::Lifeline lifeline;
  const os::Process client{
      .arguments = run_words(engine, job, name, monitor, variables),
      .timeout_seconds = job.timeout,
      .wrapper = {"/bin/sh", "-c", R"(said=$1; shift; exec "$@" >>"$0" 2>>"$said")", job.log, said},
      .input = lifeline.path()};
  ContainerResult result;
  LineFollower follower(said);
  result.outcome = os::Launcher().run(client, [&] {
    follower.read_into(result.monitor);
    watch(result.monitor);
    // The timeout starts with the command.
    return result.monitor.start ? os::Pulse::waiting : os::Pulse::advanced;
  });
  follower.read_into(result.monitor);
  if (!result.outcome.succeeded()) engine.remove(name);
  const bool was_killed =
      result.outcome.ending == os::Ending::exited && result.outcome.code == 128 + SIGKILL;
  if (const auto& end = result.monitor.end) {
    take_end(*end, result);
  } else if (was_killed && job.memory_limit && !engine.was_told_to_kill(name)) {
    // Shared memory can fill the limit so that the kernel takes the monitor too.
    result.was_out_of_memory = true;
  } else if (result.outcome.ending == os::Ending::exited) {
    throw system_error("the container {}: {} {}\n{}",
                       result.monitor.start ? "was stopped from outside" : "did not start",
                       engine.program().filename().string(), result.outcome.describe(),
                       join(result.monitor.complaints, "\n"));
  }
  return result;
}

}  // namespace benched
