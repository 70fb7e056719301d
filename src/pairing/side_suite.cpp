#include "benched/pairing/side_suite.h"

#include <fmt/format.h>

#include <ranges>

#include "benched/os/file_changes.h"
#include "benched/project/recognize.h"

namespace benched {
namespace {

/// Replaces each path into one of the user's checkouts with the same path in `copy`. A path at the
/// start of the text is always replaced. One further in, as in a script or an option, stays if the
/// copy lacks the file, which is then taken to be data that git ignores.
std::string with_copied_paths(std::string text, const BuiltCheckout& copy) {
  constexpr std::string_view separators = " \t\n'\"=:;,|&()<>";
  for (std::size_t at = 0; (at = text.find('/', at)) != std::string::npos; ++at) {
    const auto starts_here = [&](const fs::path& tree) {
      const std::size_t end = at + tree.native().size();
      return std::string_view(text).substr(at).starts_with(tree.native()) &&
             (end == text.size() || text[end] == '/' || contains(separators, text[end]));
    };
    const auto tree = std::ranges::find_if(copy.trees, starts_here);
    if (tree == copy.trees.end() || (at > 0 && !contains(separators, text[at - 1]))) continue;
    const std::string moved = copy.copy_of(*tree);
    const std::size_t end = at + tree->native().size();
    if (at > 0 && !os::exists(moved + text.substr(end, text.find_first_of(separators, end) - end)))
      continue;
    if (at > 0 && moved.find_first_of(separators) != std::string::npos &&
        tree->native().find_first_of(separators) == std::string::npos) {
      throw input_error(
          "a command names {} in a script, where the cache's path {} would not be one word; use a "
          "relative path",
          tree->string(), moved);
    }
    text.replace(at, tree->native().size(), moved);
    at += moved.size() - 1;
  }
  return text;
}

void move_to_copy(CommandConfig& command, const BuiltCheckout& copy) {
  for (Strings* words : {&command.words, &command.setup.words, &command.teardown.words}) {
    for (std::string& word : *words) word = with_copied_paths(word, copy);
  }
  for (std::string* script : {&command.setup.script, &command.teardown.script})
    *script = with_copied_paths(*script, copy);
  for (auto& [name, value] : command.env) {
    if (const std::string moved = with_copied_paths(value, copy); os::exists(moved)) value = moved;
  }
  command.working_directory = copy.copy_of(command.working_directory);
  command.home = copy.copy_of(command.home);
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

/// Makes a side that is one executable the program of each command. Commands from the config are
/// left out unless their program has the same file name.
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

/// Points the commands at the pinned programs, and leaves out those that have none. A script would
/// be today's on both sides, so its row would pass whatever was changed.
void run_restored(std::vector<CommandConfig>& commands, const RestoredBuild& restored, Sink& sink) {
  std::erase_if(commands, [&](CommandConfig& command) {
    const fs::path program =
        os::with_words({.working_directory = command.working_directory}, command.words)
            .arguments.front();
    if (!restored.has(program)) {
      sink.warn(fmt::format(
          "the pin has no program of the command '{}'; `benched ab REVISION` compares scripts",
          command.name));
      return true;
    }
    command.words.front() = restored.place_of(program);
    restored.redirect(command.words.front(), command.env);
    return false;
  });
}

/// The search of a folder skips Catch2 executables. So add those whose file names are among the
/// config's benchmark paths.
void add_named_catch2(std::vector<fs::path>& paths, const Config& config) {
  const auto is_named = [&](const std::string& name) {
    return std::ranges::count(config.benchmark_paths, fs::path(name), &fs::path::filename) > 0;
  };
  std::ranges::copy_if(os::files_below(paths.front(), is_named), std::back_inserter(paths),
                       is_catch2);
}

}  // namespace

fs::path place_in_project(const fs::path& file, const Side& side) {
  return side.built ? side.built->original_of(file) : file;
}

SuiteRequest suite_of_side(SuiteRequest request, const Config& config, const Side& side,
                           Sink& sink) {
  request.role = SuiteRole::head;
  request.place_of = [&side](const fs::path& file, std::size_t) {
    return place_in_project(file, side);
  };
  place_in_side(request, config, side, sink);
  return request;
}

void place_in_side(SuiteRequest& request, const Config& config, const Side& side, Sink& sink) {
  request.paths = side.paths;
  request.overrides.built = side.built ? &*side.built : nullptr;
  const bool are_given = !config.given_commands.empty();
  request.commands = config.wanted_commands();
  request.has_only_commands = are_given;
  request.overrides.restored = side.restored.get();
  if (side.restored) {
    request.has_only_commands = are_given || side.paths.empty();
    run_restored(request.commands, *side.restored, sink);
    return;
  }
  if (!side.built && !side.is_in_place && os::is_folder(side.paths.front()))
    add_named_catch2(request.paths, config);
  if (request.commands.empty() || side.is_in_place) return;
  if (side.built) {
    for (CommandConfig& command : request.commands) move_to_copy(command, *side.built);
    return;
  }
  if (!os::is_folder(side.paths.front())) {
    run_with_executable(request, side.paths.front(), are_given, sink);
    return;
  }
  const fs::path folder = os::real_path(side.paths.front());
  for (CommandConfig& command : request.commands) {
    if (const auto program = program_in_build(command, config.root, folder)) {
      command.words.front() = *program;
    } else {
      move_to_copy(command, {{config.root}, config.root, folder});
    }
  }
}

}  // namespace benched
