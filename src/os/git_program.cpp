#include "benched/os/git_program.h"

#include "benched/os/git.h"
#include "benched/os/secrets.h"

namespace benched::os {

Variables variables_without_git() {
  Variables variables = inherited_variables();
  for (const char* name : {"GIT_DIR", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"})
    variables.erase(name);
  return variables;
}

Git::Git(Launcher& launcher, fs::path folder) : launcher_(&launcher) {
  setting.working_directory = std::move(folder);
  setting.variables["GIT_TERMINAL_PROMPT"] = "0";
  // `git status` would refresh the user's index.
  setting.variables["GIT_OPTIONAL_LOCKS"] = "0";
  configure("core.fsmonitor", "false");
}

Git::Git(Launcher& launcher, const fs::path& git_folder, const fs::path& working_tree)
    : Git(launcher, working_tree) {
  setting.variables["GIT_DIR"] = git_folder;
  if (!working_tree.empty()) setting.variables["GIT_WORK_TREE"] = working_tree;
}

Git& Git::configure(const std::string& key, const std::string& value) {
  Variables& variables = setting.variables;
  const std::int64_t count = parse_integer(variables["GIT_CONFIG_COUNT"]).value_or(0);
  variables[fmt::format("GIT_CONFIG_KEY_{}", count)] = key;
  variables[fmt::format("GIT_CONFIG_VALUE_{}", count)] = value;
  variables["GIT_CONFIG_COUNT"] = std::to_string(count + 1);
  return *this;
}

Git& Git::log_in(const std::string& url) {
  const std::string plain = without_password(url);
  return plain == url ? *this : configure("url." + url + ".insteadOf", plain);
}

Outcome Git::attempt(const Strings& arguments, std::string_view input) const {
  const auto git = find_program("git");
  if (!git)
    throw system_error("checking out and reaching a remote need the git program; install it");
  Process process = setting;
  process.arguments = arguments;
  process.arguments.insert(process.arguments.begin(), *git);
  std::optional<TemporaryFolder> scratch;
  if (!input.empty()) {
    process.input = scratch.emplace().path() / "input";
    write_file(process.input, input);
  }
  Outcome outcome = launcher_->run(process);
  outcome.error_tail = without_password(outcome.error_tail);
  return outcome;
}

void Git::run(const Strings& arguments, std::string_view input) const {
  std::ignore = output(arguments, input);
}

std::string Git::output(const Strings& arguments, std::string_view input) const {
  Outcome outcome = attempt(arguments, input);
  if (!outcome.succeeded()) throw git_failed(arguments.front(), outcome);
  if (outcome.output.size() >= output_limit)
    throw input_error("git {} printed more than the limit of 64 MiB", arguments.front());
  return std::move(outcome.output);
}

Strings Git::records(const Strings& arguments) const {
  Strings all = split(output(arguments), '\0');
  all.pop_back();
  return all;
}

std::string Git::answer(const Strings& arguments) const {
  const Outcome outcome = attempt(arguments);
  if (outcome.ending != Ending::exited) throw git_failed(arguments.front(), outcome);
  return outcome.succeeded() ? trim(outcome.output) : "";
}

Error git_failed(const std::string& subcommand, const Outcome& outcome) {
  return system_error("git {} failed: it {}", subcommand, outcome.explain());
}

}  // namespace benched::os
