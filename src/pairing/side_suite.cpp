#include "benched/pairing/side_suite.h"

#include <fmt/format.h>

#include <ranges>

#include "benched/project/recognize.h"

namespace benched {
namespace {

void move_to_copy(CommandConfig& command, const fs::path& root, const fs::path& copy) {
  const auto moved = [&](const fs::path& path) {
    return os::is_within(path, root) ? os::real_path(copy / path.lexically_relative(root)) : path;
  };
  for (Strings* words : {&command.words, &command.setup.words, &command.teardown.words}) {
    for (std::string& word : *words) {
      if (word.starts_with(root.native() + "/")) word.replace(0, root.native().size(), copy);
    }
  }
  command.working_directory = moved(command.working_directory);
  command.home = moved(command.home);
}

/// Where a build folder has the program that the project has as, say, build/bin/tool.
std::optional<fs::path> program_in_build(const CommandConfig& command, const fs::path& root,
                                         const fs::path& folder) {
  const fs::path program = (command.working_directory / command.words.front()).lexically_normal();
  if (!has_substring(command.words.front(), "/") || !os::is_within(program, root) ||
      os::exists(folder / program.lexically_relative(root))) {
    return std::nullopt;
  }
  const std::vector<fs::path> starts = os::ancestors(program.parent_path());
  for (const fs::path& start : std::views::reverse(starts)) {
    fs::path candidate = folder / program.lexically_relative(start);
    if (os::is_within(start, root) && os::is_executable_file(candidate)) return candidate;
  }
  return std::nullopt;
}

/// An executable side is the program of a command that was given with it, or that has its name.
void run_with_executable(SuiteRequest& request, const fs::path& executable, bool are_given,
                         Sink& sink) {
  std::erase_if(request.commands, [&](const CommandConfig& command) {
    const bool is_foreign =
        !are_given && fs::path(command.words.front()).filename() != executable.filename();
    if (is_foreign)
      sink.note(
          fmt::format("leaving out the command '{}', whose program is not a side", command.name));
    return is_foreign;
  });
  for (CommandConfig& command : request.commands) command.words.front() = executable;
  if (!request.commands.empty() && recognize(executable) == ProgramKind::other)
    request.has_only_commands = true;
}

}  // namespace

fs::path place_in_project(const fs::path& file, const Config& config, const Side& side) {
  return side.source_digest.empty() ? file : config.checkout() / file.lexically_relative(side.tree);
}

SuiteRequest suite_of_side(SuiteRequest request, const Config& config, const Side& side,
                           Sink& sink) {
  if (!side.source_digest.empty())
    request.overrides.project_copy = side.tree / config.root.lexically_relative(config.checkout());
  request.paths = side.paths;
  request.role = SuiteRole::head;
  request.place_of = [&config, &side](const fs::path& file, std::size_t) {
    return place_in_project(file, config, side);
  };
  place_commands(request, config, side, sink);
  return request;
}

void place_commands(SuiteRequest& request, const Config& config, const Side& side, Sink& sink) {
  const bool are_given = !config.given_commands.empty();
  request.commands = config.wanted_commands();
  request.has_only_commands = are_given;
  if (request.commands.empty()) return;
  const bool is_built = !side.source_digest.empty();
  if (!is_built && !os::is_folder(side.paths.front())) {
    run_with_executable(request, side.paths.front(), are_given, sink);
    return;
  }
  const fs::path folder = os::real_path(is_built ? side.tree : side.paths.front());
  for (CommandConfig& command : request.commands) {
    const auto program = is_built ? std::nullopt : program_in_build(command, config.root, folder);
    if (program) {
      command.words.front() = *program;
    } else {
      move_to_copy(command, is_built ? config.checkout() : config.root, folder);
    }
  }
}

}  // namespace benched
