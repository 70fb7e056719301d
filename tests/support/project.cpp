#include "support/project.h"

#include <fcntl.h>
#include <pty.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <iostream>

#include "benched/base/time.h"

namespace benched::test {
namespace {

fs::path fixture_path(const std::string& name) {
  return fs::path(BENCHED_BUILD_DIR) / "tests/fixtures" / name;
}

}  // namespace

bool skip_for_lack_of(const std::string& what) {
  if (os::variable("CI")) FAIL("this test needs " << what);
  std::cout << "SKIPPED, it needs " << what << " (see docs/development.md)\n";
  return false;
}

Json Result::json() const { return Json::parse(out); }

const Result& Result::exits(int expected) const {
  INFO("stdout:\n" << out.substr(0, 4000) << "\nstderr:\n" << err.substr(0, 4000));
  REQUIRE(code == expected);
  return *this;
}

Project::Project() {
  variables = {{"PATH", fs::path(BENCHED_PROGRAM).parent_path().string() + ":" +
                            os::variable("PATH").value_or("")},
               {"HOME", folder_.path()},
               {"TERM", "xterm"},
               {"GIT_CONFIG_NOSYSTEM", "1"}};
  os::create_folders(path());
  os::write_file(
      folder_.path() / ".gitconfig",
      "[user]\nname = test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n");
}

fs::path Project::path(const std::string& relative) const {
  // The space and the accent put every test on an awkward path.
  const fs::path root = folder_.path() / "my projéct";
  return relative.empty() ? root : root / relative;
}

void Project::write(const std::string& relative, const std::string& text) const {
  os::create_folders(path(relative).parent_path());
  os::write_file(path(relative), text);
}

std::string Project::read(const std::string& relative) const {
  return os::try_read_file(path(relative)).value_or("");
}

void Project::install(const std::string& fixture, const std::string& relative) const {
  os::create_folders(path(relative).parent_path());
  fs::copy_file(fixture_path(fixture), path(relative), fs::copy_options::skip_existing);
}

void Project::script(const Strings& lines, const std::string& relative) const {
  install("scripted", relative);
  write(relative + ".script", join(lines, "\n"));
  write(relative + ".log", "");
}

std::string Project::two_builds(const Strings& base, const Strings& head) const {
  script(base, "old/bench");
  script(head, "new/bench");
  return "ab old new --budget 60s ";
}

Result Project::shell(const std::string& command, int expected) {
  INFO("$ " << command);
  return finish(spawn(command)).exits(expected);
}

Result Project::benched(const std::string& arguments, int expected) {
  return shell("exec benched " + arguments, expected);
}

Json Project::json(const std::string& arguments, int expected) {
  return benched(arguments + " --format json", expected).json();
}

std::string Project::record(const Strings& lines, const std::string& arguments, int expected) {
  script(lines);
  return json("run --quick --no-build " + arguments, expected)["run_id"];
}

std::string Project::commit(const std::string& message) {
  variables["MESSAGE"] = message;
  return trim(shell("git init -q && echo build > .git/info/exclude && git add -A && "
                    "git commit -q --allow-empty -m \"$MESSAGE\" && git rev-parse HEAD")
                  .out);
}

pid_t Project::start(const std::string& arguments) { return spawn("exec benched " + arguments); }

Result Project::finish(pid_t process) {
  int status = 0;
  rusage usage{};
  REQUIRE(wait4(process, &status, 0, &usage) == process);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status),
          os::read_file(folder_.path() / "out"), os::read_file(folder_.path() / "err"),
          usage.ru_maxrss};
}

std::string Project::in_terminal(const std::string& arguments, unsigned short columns) {
  int terminal = -1;
  const winsize size{24, columns, 0, 0};
  const pid_t child = forkpty(&terminal, nullptr, nullptr, &size);
  if (child == 0) become_shell("exec benched " + arguments);
  const os::Descriptor closer(terminal);
  std::string screen;
  std::array<char, 4096> buffer{};
  for (ssize_t size_read = 0; (size_read = ::read(terminal, buffer.data(), buffer.size())) > 0;) {
    screen.append(buffer.data(), size_read);
  }
  waitpid(child, nullptr, 0);
  return replace_all(screen, "\r\n", "\n");
}

std::string Project::await_line(const std::string& relative, const std::string& start) const {
  for (const Stopwatch waited; waited.seconds() < 60; usleep(5000)) {
    for (const std::string& line : split_lines(read(relative))) {
      if (line.starts_with(start)) return line.substr(start.size());
    }
  }
  FAIL(relative << " never got a line that starts with " << start);
  return {};
}

fs::path Project::document(const std::string& run_id) const {
  const auto files = os::expand_glob(path(".benched/results/*" + run_id + "*"));
  REQUIRE(files.size() == 1);
  return files.front();
}

void Project::patch(const std::string& run_id, const Json& changes) const {
  Json stored = Json::parse(os::read_file(document(run_id)));
  stored.merge_patch(changes);
  stored.erase("checksum");
  os::write_file(document(run_id), stored.dump(2));
}

pid_t Project::spawn(const std::string& command) {
  const pid_t child = fork();
  if (child != 0) return child;
  setpgid(0, 0);
  for (const auto& [name, stream] :
       {std::pair("out", STDOUT_FILENO), std::pair("err", STDERR_FILENO)}) {
    dup2(open((folder_.path() / name).c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666),
         stream);
  }
  become_shell(command);
}

void Project::become_shell(const std::string& command) {
  clearenv();
  for (const auto& [name, value] : variables) setenv(name.c_str(), value.c_str(), 1);
  if (chdir(path().c_str()) == 0) execl("/bin/sh", "sh", "-c", command.c_str(), nullptr);
  _exit(127);
}

Json find(const Json& items, const std::string& part) {
  for (const Json& item : items) {
    if (has_substring(item["id"].get<std::string>(), part)) return item;
  }
  FAIL("no id has '" << part << "' in " << items.dump());
  return {};
}

std::string verdicts(const Json& comparison) {
  Strings parts;
  for (const Json& row : comparison["rows"]) {
    parts.push_back(
        fmt::format("{} {}{}", replace_all(row["id"].get<std::string>(), scripted(), ""),
                    row["verdict"].get<std::string>(), row["gate_failed"] == true ? "!" : ""));
  }
  return replace_all(join(parts, ", "), "bench::", "");
}

double median(const Json& run, const std::string& part, const std::string& measure) {
  return find(run["measurements"], part).at("measures").at(measure).at("stats").at("median");
}

std::size_t count(const std::string& text, const std::string& part) {
  return (text.size() - replace_all(text, part, "").size()) / part.size();
}

bool has_fixture(const std::string& name) {
  return os::exists(fixture_path(name)) || skip_for_lack_of("Google Benchmark 1.9.5");
}

bool has_web() { return BENCHED_WEB || skip_for_lack_of("a build with BENCHED_WEB=ON"); }

bool provide(Project& project, const std::string& program) {
  std::string& path = project.variables["PATH"];
  path = fmt::format("{}/build/{}/bin:{}", BENCHED_SOURCE_DIR, program, path);
  return os::find_program(program, project.variables) ||
         skip_for_lack_of(fmt::format("the {} program", program));
}

}  // namespace benched::test
