#include "benched/pairing/side_suite.h"

#include <fmt/format.h>

#include <ranges>

#include "benched/project/recognize.h"

namespace benched {
namespace {

void move_to_copy(CommandConfig& command, const auto& moved) {
  for (Strings* words : {&command.words, &command.setup.words, &command.teardown.words}) {
    for (std::string& word : *words) {
      if (!word.starts_with('/')) continue;
      // By its folder, since a program may be known by the name of a link.
      const fs::path folder = word.substr(0, word.rfind('/'));
      if (moved(folder) != folder) word.replace(0, folder.native().size(), moved(folder));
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

fs::path place_in_project(const fs::path& file, const Side& side) {
  return side.built ? side.built->original_of(file) : file;
}

SuiteRequest suite_of_side(SuiteRequest request, const Config& config, const Side& side,
                           Sink& sink) {
  if (side.built) request.overrides.project_copy = side.built->copy_of(config.root);
  request.paths = side.paths;
  request.role = SuiteRole::head;
  request.place_of = [&side](const fs::path& file, std::size_t) {
    return place_in_project(file, side);
  };
  place_commands(request, config, side, sink);
  return request;
}

void place_commands(SuiteRequest& request, const Config& config, const Side& side, Sink& sink) {
  const bool are_given = !config.given_commands.empty();
  request.commands = config.wanted_commands();
  request.has_only_commands = are_given;
  if (request.commands.empty()) return;
  if (side.built) {
    for (CommandConfig& command : request.commands)
      move_to_copy(command, std::bind_front(&BuiltCheckout::copy_of, &*side.built));
    return;
  }
  if (!os::is_folder(side.paths.front())) {
    run_with_executable(request, side.paths.front(), are_given, sink);
    return;
  }
  const fs::path folder = os::real_path(side.paths.front());
  const auto in_folder = [&](const fs::path& path) {
    const fs::path& root = config.root;
    return os::is_within(path, root) ? os::real_path(folder / path.lexically_relative(root)) : path;
  };
  for (CommandConfig& command : request.commands) {
    if (const auto program = program_in_build(command, config.root, folder)) {
      command.words.front() = *program;
    } else {
      move_to_copy(command, in_folder);
    }
  }
}

}  // namespace benched
