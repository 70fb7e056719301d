#include "benched/project/link_command.h"

#include <nlohmann/json.hpp>
#include <ranges>
#include <regex>

#include "benched/base/error.h"
#include "benched/base/log.h"
#include "benched/model/json.h"
#include "benched/os/files.h"
#include "benched/os/folder_mirror.h"
#include "benched/project/bazel.h"
#include "benched/project/cmake_tree.h"

namespace benched {
namespace {

using LinkCommands = std::vector<LinkCommand>;

/// The simple commands in a line for the shell.
void add_commands(LinkCommands& commands, fs::path folder, const std::string& line) {
  Strings words;
  Strings all = split_words(replace_all(line, "; ", " ; "));
  all.emplace_back("&&");
  for (const std::string& word : all) {
    if (word != "&&" && word != ";") {
      words.push_back(word);
    } else if (words.size() == 2 && words[0] == "cd") {
      folder /= std::exchange(words, {})[1];
    } else {
      commands.push_back({folder, std::exchange(words, {})});
    }
  }
}

std::string output_of(os::Launcher& launcher, const fs::path& folder, const Strings& words) {
  os::Process process = os::with_words(
      {.working_directory = folder, .output = os::Output::capture, .timeout_seconds = 60}, words);
  if (!os::is_executable_file(process.arguments.front())) return {};
  process.variables["LC_ALL"] = "C";
  process.variables.erase("MAKEFLAGS");
  return launcher.run(process).output;
}

std::vector<fs::path> files_below(const fs::path& folder, const auto& is_wanted) {
  std::vector<fs::path> files;
  std::error_code unreadable;
  for (const auto& entry : fs::recursive_directory_iterator(
           folder, fs::directory_options::skip_permission_denied, unreadable)) {
    if (is_wanted(entry.path())) files.push_back(entry);
  }
  return files;
}

LinkCommands recorded(const fs::path& records) {
  LinkCommands commands;
  for (const fs::path& file : os::expand_glob(records / "link.*")) {
    const Strings words = split(os::read_or_empty(file), '\0');
    if (words.size() > 2) commands.push_back({words.front(), {words.begin() + 1, words.end() - 1}});
  }
  return commands;
}

/// CMake's or Meson's. A generator with several configurations has a file for each.
LinkCommands from_ninja(const fs::path& file, const fs::path& folder, os::Launcher& launcher) {
  const std::string program =
      os::exists(folder / "CMakeCache.txt") ? CMakeTree(folder).cached("CMAKE_MAKE_PROGRAM") : "";
  LinkCommands commands;
  for (const fs::path& manifest : os::expand_glob(folder / "build*.ninja")) {
    // With -x, the commands have the content of their response files, which Ninja deletes.
    const Strings words{
        program.empty() ? "ninja" : program, "-f", manifest.filename(), "-t", "compdb", "-x"};
    for (const Json& step : Json::parse(output_of(launcher, folder, words), nullptr, false)) {
      if (step.is_object() && os::real_path(folder / step.value("output", "")) == file)
        add_commands(commands, folder, step.value("command", ""));
    }
  }
  return commands;
}

LinkCommands from_cmake_makefiles(const fs::path& folder) {
  LinkCommands commands;
  // Each is FOLDER/CMakeFiles/TARGET.dir/link.txt.
  for (const fs::path& script :
       files_below(folder, [](const fs::path& one) { return one.filename() == "link.txt"; })) {
    for (const std::string& line : split_lines(os::read_or_empty(script)))
      add_commands(commands, script.parent_path().parent_path().parent_path(), line);
  }
  return commands;
}

/// Puts in what the shell would for `...` and $(...), as around pkg-config.
std::string with_substitutions(std::string line, const fs::path& folder, os::Launcher& launcher) {
  static const std::regex substitution(R"(`([^`]*)`|\$\(([^()]*)\))");
  std::string done;
  for (std::smatch found;
       has_substring(line, " -o") && std::regex_search(line, found, substitution);
       line = found.suffix())
    done += found.prefix().str() +
            replace_all(output_of(launcher, folder, {"/bin/sh", "-c", found.str(1) + found.str(2)}),
                        "\n", " ");
  return done + line;
}

/// Even a dry run remakes makefiles and runs recursive lines, so make gets a copy of the folder.
bool copy_for_make(const fs::path& folder, const fs::path& copy, os::Launcher& launcher) {
  constexpr std::uintmax_t most_bytes = std::uintmax_t{1} << 30;
  Strings words{"cp", "-a", "--reflink=auto", "-t", copy};
  std::uintmax_t bytes = 0;
  for (const std::string& name : os::visible_names(folder))
    words.push_back(name.starts_with('-') ? "./" + name : name);
  for (const fs::path& one : files_below(folder, [](const fs::path& path) {
         return fs::is_regular_file(path) && !contains(path, ".git");
       }))
    bytes += fs::file_size(one);
  fs::remove_all(copy);
  os::create_folders(copy);
  return bytes <= most_bytes &&
         launcher.run(os::with_words({.working_directory = folder}, words)).succeeded();
}

/// Asks what it would do if the objects were new.
LinkCommands from_make(const fs::path& file, const fs::path& folder, os::Launcher& launcher) {
  const os::FolderMirror mirror({folder / "Makefile"}, fs::temp_directory_path());
  const fs::path copy = os::real_path(mirror.place_of(folder / "Makefile").parent_path());
  if (os::is_within(copy, folder) || !copy_for_make(folder, copy, launcher)) return {};
  std::vector<fs::path> inputs =
      files_below(folder, [](const fs::path& one) { return one.extension() == ".o"; });
  if (inputs.empty()) {
    inputs = files_below(folder, [](const fs::path& one) {
      return contains(Strings{".cpp", ".cc", ".cxx", ".c"}, one.extension().native());
    });
  }
  Strings words{"make", "--dry-run", "--keep-going", file.lexically_relative(folder)};
  for (const fs::path& input : inputs)
    words.push_back("--what-if=" + input.lexically_relative(folder).native());
  LinkCommands commands;
  for (const std::string& line :
       split_lines(replace_all(output_of(launcher, copy, words), "\\\n", " ")))
    add_commands(
        commands, folder,
        replace_all(with_substitutions(line, copy, launcher), copy.native(), folder.native()));
  return commands;
}

LinkCommands from_build_files(const fs::path& file, os::Launcher& launcher) {
  if (const auto program = find_bazel_program(file)) return {program->link};
  const std::vector<fs::path> folders = os::ancestors(file.parent_path());
  for (const fs::path& folder : folders) {
    if (os::exists(folder / "build.ninja")) return from_ninja(file, folder, launcher);
    if (os::exists(folder / "CMakeCache.txt")) return from_cmake_makefiles(folder);
  }
  // As for build/bin/bench. One that is further up is more likely another project's.
  for (const fs::path& folder : folders | std::views::take(3)) {
    if (os::exists(folder / "Makefile") || os::exists(folder / "GNUmakefile") ||
        os::exists(folder / "makefile"))
      return from_make(file, folder, launcher);
  }
  return {};
}

/// Nothing unless it writes `file`.
std::optional<LinkCommand> without_outputs(const LinkCommand& command, const fs::path& file) {
  Strings words;
  for (const std::string& word : command.words) {
    const Strings more = word.starts_with('@')
                             ? split_words(os::read_or_empty(command.folder / word.substr(1)))
                             : Strings{word};
    words.insert(words.end(), more.begin(), more.end());
  }
  static const std::regex writes(
      "-M(M?D|P)|-save-temps.*|-Wl,--?(dependency-file|out-implib|thinlto-cache-dir|plugin-opt["
      "=,]cache-dir)[=,].*");
  LinkCommand kept{command.folder};
  bool is_its_link = false;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const bool has_next = i + 1 < words.size();
    if (words[i].starts_with("-o") && (words[i] != "-o" || has_next)) {
      const std::string output = words[i] == "-o" ? words[++i] : words[i].substr(2);
      is_its_link = os::real_path(command.folder / output) == file;
    } else if (contains(Strings{"-MF", "-MT", "-MQ"}, words[i]) ||
               (words[i] == "-Xlinker" && has_next &&
                std::regex_match("-Wl," + words[i + 1], writes))) {
      ++i;
    } else if (!std::regex_match(words[i], writes)) {
      kept.words.push_back(words[i]);
    }
  }
  // A map can be asked for in many ways, and the last wins.
  if (has_substring(join(words, " "), "-Map")) kept.words.emplace_back("-Wl,-Map=/dev/null");
  return is_its_link ? std::optional(kept) : std::nullopt;
}

void write_recorder(const fs::path& script, const fs::path& compiler, const fs::path& records) {
  // ccache looks for the next compiler of its own name, which must not be this script again.
  os::write_file(script,
                 fmt::format(R"(#!/bin/sh
records={0} compiler={1}
case $PATH in *"$records/bin:"*) PATH=${{PATH%%"$records/bin:"*}}${{PATH#*"$records/bin:"}} ;; esac
case " $* " in
  *" -c "* | *" -E "* | *" -S "*) ;;
  *" -o"*) printf '%s\0' "$PWD" "$compiler" "$@" >"$records/link.$$" ;;
esac
exec "$compiler" "$@"
)",
                             single_quoted(records.native()), single_quoted(compiler.native())));
  fs::permissions(script, fs::perms::owner_all);
  // ccache tells one compiler from another by its date.
  fs::last_write_time(script, fs::last_write_time(compiler));
}

}  // namespace

std::optional<LinkCommand> find_link_command(const fs::path& file, const fs::path& records,
                                             os::Launcher& launcher) {
  const fs::path real = os::real_path(file);
  const auto among = [&](const LinkCommands& commands) -> std::optional<LinkCommand> {
    for (const LinkCommand& command : commands) {
      if (auto link = without_outputs(command, real)) return link;
    }
    return std::nullopt;
  };
  if (auto link = among(records.empty() ? LinkCommands() : recorded(records))) return link;
  try {
    return among(from_build_files(real, launcher));
  } catch (const fs::filesystem_error& error) {
    log_debug("the build of {} cannot be read: {}", file.string(), error.what());
    return std::nullopt;
  }
}

void record_links(const fs::path& records, os::Variables& variables) {
  fs::remove_all(records);
  os::create_folders(records / "bin");
  if (!os::allows_programs(records) || has_substring(records.native(), ":")) return;
  static const std::regex driver(R"(ccache|(.*-)?(cc|c\+\+|gcc|g\+\+|clang|clang\+\+)(-[0-9.]+)?)");
  for (const std::string& folder : split(variables["PATH"], ':')) {
    if (!folder.starts_with('/')) continue;
    for (const fs::path& program : os::expand_glob(fs::path(folder) / "*[cg+]*")) {
      const fs::path script = records / "bin" / program.filename();
      if (std::regex_match(program.filename().native(), driver) && !os::exists(script) &&
          os::is_executable_file(program))
        write_recorder(script, program, records);
    }
  }
  variables["PATH"] = (records / "bin").string() + ":" + variables["PATH"];
  for (const char* name : {"CC", "CXX"}) {
    const auto given = variables.find(name);
    if (given == variables.end() || !given->second.starts_with('/') ||
        !os::is_executable_file(given->second) || has_substring(records.native(), " "))
      continue;
    os::create_folders(records / name);
    const fs::path script = records / name / fs::path(given->second).filename();
    write_recorder(script, std::exchange(given->second, script), records);
  }
}

}  // namespace benched
