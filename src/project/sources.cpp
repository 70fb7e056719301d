#include "benched/project/sources.h"

#include <array>

#include "benched/os/file_changes.h"
#include "benched/os/git_ids.h"
#include "benched/project/cmake_tree.h"

namespace benched {
namespace {

constexpr std::array source_extensions{".c",   ".cc",  ".cpp", ".cxx", ".c++", ".cppm",
                                       ".ixx", ".h",   ".hh",  ".hpp", ".hxx", ".inl",
                                       ".ipp", ".tpp", ".inc", ".cu",  ".s",   ".cmake"};

constexpr std::array build_files{"CMakeLists.txt", "Makefile", "GNUmakefile", "meson.build"};

/// Data files can be huge, and are seldom committed.
constexpr std::uintmax_t most_untracked_bytes = 64 << 20;

bool is_in_build_tree(const fs::path& file, const fs::path& top) {
  const auto tree = CMakeTree::folder_above(file);
  return tree && os::is_within(*tree, top);
}

bool is_untracked_source(const fs::path& file, const fs::path& top, const Config& config) {
  return (is_compiled(file) || file.extension() == ".cmake") && !config.is_kept_by_benched(file) &&
         !is_in_build_tree(file, top);
}

/// The config is left out, so that a threshold or an alias can be changed without another run.
os::FileIds only_sources(os::FileIds ids, const fs::path& top, const Config& config) {
  const bool has_own_config = config.file.filename() != "pyproject.toml";
  std::erase_if(ids, [&](const auto& entry) {
    const fs::path file = top / entry.first;
    return is_documentation(entry.first) || config.is_kept_by_benched(file) ||
           file.filename() == "benched.toml" || (has_own_config && file == config.file);
  });
  return ids;
}

os::FileIds working_sources(const os::Repository& repository, const Config& config) {
  const fs::path top = repository.working_tree();
  const auto is_wanted = [&](const fs::path& file) {
    return is_untracked_source(file, top, config);
  };
  return only_sources(os::file_ids_of_working_tree(repository, is_wanted), top, config);
}

std::string digest_of(const os::FileIds& ids) {
  std::string all;
  for (const auto& [path, id] : ids) all += fmt::format("{} {}\n", id, path);
  return sha256(all).substr(0, 32);
}

std::vector<fs::path> code_below(const fs::path& folder, const Config& config) {
  const auto is_there = [&](const char* name) { return os::exists(folder / name); };
  if (config.file.empty() && std::ranges::none_of(build_files, is_there)) return {};
  std::vector<fs::path> files = os::files_below(folder, is_code);
  std::erase_if(files, [&](const fs::path& file) {
    return config.is_kept_by_benched(file) || is_in_build_tree(file, folder);
  });
  return files;
}

}  // namespace

bool is_compiled(const fs::path& file) {
  return contains(source_extensions, to_lower(file.extension()));
}

bool is_code(const fs::path& file) {
  return is_compiled(file) || contains(build_files, file.filename().native()) ||
         file.extension() == ".cmake" || file.extension() == ".mk";
}

bool is_projects_file(const fs::path& file, const std::vector<fs::path>& folders) {
  const fs::path real = os::real_path(file);
  return std::ranges::any_of(folders,
                             [&](const fs::path& one) { return os::is_within(real, one); }) ||
         CMakeTree::folder_above(real);
}

bool is_documentation(const fs::path& file) {
  constexpr std::array extensions{".md", ".markdown", ".rst", ".adoc", ".dox"};
  constexpr std::array stems{"README",    "LICENSE", "LICENCE", "COPYING",     "NOTICE",
                             "CHANGELOG", "NEWS",    "AUTHORS", "CONTRIBUTORS"};
  constexpr std::array tops{"doc",           "docs",           ".github",
                            ".gitlab",       ".gitlab-ci.yml", ".gitignore",
                            ".clang-format", ".clang-tidy",    ".editorconfig"};
  const std::string extension = to_lower(file.extension());
  const bool is_notice =
      (extension.empty() || extension == ".txt") && contains(stems, to_upper(file.stem()));
  return contains(extensions, extension) || is_notice ||
         (contains(tops, file.begin()->native()) && !is_code(file));
}

bool has_uncommitted_changes(const os::Repository& repository, const Config& config) {
  const fs::path top = repository.working_tree();
  return std::ranges::any_of(repository.changed_files(), [&](const os::ChangedFile& file) {
    return file.is_untracked ? is_untracked_source(file.path, top, config)
                             : !config.is_kept_by_benched(file.path);
  });
}

void set_digests(Identity& identity, const os::Repository& repository, const Config& config) {
  const fs::path top = repository.working_tree();
  identity.source_digest = digest_of(working_sources(repository, config));
  const auto might_be_committed = [&, bytes = std::uintmax_t{0}](const fs::path& file) mutable {
    if (config.is_kept_by_benched(file) || is_in_build_tree(file, top)) return false;
    std::error_code absent;
    bytes += fs::is_regular_file(file, absent) ? fs::file_size(file, absent) : 0;
    return bytes <= most_untracked_bytes;
  };
  const std::string wider = digest_of(
      only_sources(os::file_ids_of_working_tree(repository, might_be_committed), top, config));
  identity.digest_with_untracked = wider != identity.source_digest ? wider : "";
}

std::string digest_of_commit(const os::Repository& repository, const std::string& hash,
                             const Config& config) {
  return digest_of(
      only_sources(os::file_ids_of_commit(repository, hash), repository.working_tree(), config));
}

std::vector<fs::path> source_files(const fs::path& folder, const Config& config) {
  const auto repository = os::Repository::discover(folder);
  if (!repository) return code_below(folder, config);
  const fs::path top = repository->working_tree();
  std::vector<fs::path> files;
  for (const auto& [path, id] : working_sources(*repository, config)) {
    files.push_back(top / path);
    if (!fs::is_symlink(top / path) && os::exists(top / path / ".git"))
      std::ranges::move(source_files(top / path, config), std::back_inserter(files));
  }
  std::erase_if(files, os::is_folder);
  return files;
}

}  // namespace benched
