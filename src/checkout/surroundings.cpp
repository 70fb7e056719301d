// A package's files keep the dates of its release, so a build tool often takes an upgraded header
// for an old one. Here any other date or size counts.
#include "surroundings.h"

#include <set>

#include "benched/base/hash.h"
#include "benched/os/file_changes.h"
#include "benched/os/git_program.h"
#include "benched/os/host.h"
#include "benched/project/sources.h"

namespace benched {
namespace {

/// Stands among the paths for the CPU.
constexpr const char* native = "=native";

/// Where compilers and build tools list the files and flags that they used.
bool is_build_record(const fs::path& file) {
  return contains(Strings{".d", ".ninja", ".make"}, file.extension().native()) ||
         contains(Strings{".ninja_deps", "link.txt"}, file.filename().native());
}

void add_paths(std::string_view text, std::set<std::string>& paths) {
  const auto is_in_path = [](char letter) {
    return (letter & 0xFF) > ' ' && !contains(std::string_view("\\:\"',;"), letter);
  };
  for (std::size_t at = 0; (at = text.find('/', at)) != std::string::npos;) {
    const std::size_t end = std::find_if_not(&text[at], text.end(), is_in_path) - text.begin();
    // Ninja's log of headers is binary, with no separator before a path.
    paths.emplace(text.substr(at, end - at));
    at = end;
  }
}

/// No record says which file `-lname` stood for.
std::set<std::string> system_archives() {
  Strings folders = split(os::variable("LIBRARY_PATH").value_or(""), ':');
  for (const char* pattern : {"/usr/lib", "/usr/lib64", "/usr/lib/*-linux-*", "/usr/local/lib*"})
    folders.emplace_back(pattern);
  std::set<std::string> archives;
  for (const std::string& folder : folders) {
    if (folder.empty()) continue;
    for (const fs::path& file : os::expand_glob(fs::path(folder) / "lib*.a")) archives.insert(file);
  }
  return archives;
}

std::string digest_of(std::set<std::string> paths) {
  std::string stamps = paths.erase(native) > 0 ? os::describe_host().cpu_model : "";
  paths.merge(system_archives());
  for (const std::string& path : paths) stamps += fmt::format("\n{} {}", path, os::stamp_of(path));
  return sha256(stamps);
}

}  // namespace

std::string record_surroundings(const SourceCopy& copy, const Config& config) {
  bool is_native = has_substring(config.build_command, native);
  for (const os::Variables& variables : {os::variables_without_git(), config.env}) {
    for (const auto& [name, value] : variables) is_native |= has_substring(value, native);
  }
  for (const fs::path& file : copy.sources()) {
    if (is_code(file) && !is_compiled(file))
      is_native |= has_substring(os::read_or_empty(file), native);
  }
  std::set<std::string> paths;
  for (const fs::path& file : copy.products()) {
    if (!is_build_record(file)) continue;
    const std::string text = os::read_or_empty(file);
    is_native |= has_substring(text, native);
    add_paths(text, paths);
  }
  std::erase_if(paths, [&](const std::string& path) {
    std::error_code absent;
    return !fs::is_regular_file(path, absent) || os::is_within(path, config.project_cache());
  });
  if (is_native) paths.insert(native);
  return digest_of(paths) + "\n" + join({paths.begin(), paths.end()}, "\n");
}

bool are_surroundings_unchanged(const std::string& record) {
  const Strings lines = split_lines(record);
  return !lines.empty() && lines.front() == digest_of({lines.begin() + 1, lines.end()});
}

}  // namespace benched
