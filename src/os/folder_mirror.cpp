#include "benched/os/folder_mirror.h"

#include <sys/statvfs.h>

#include <set>

#include "benched/os/binary.h"

namespace benched::os {
namespace {

/// A folder with more is the likes of /tmp, and holds nothing that a program looks for.
constexpr std::size_t most_entries = 2000;

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable)) {
    if (entries.size() == most_entries) break;
    entries.push_back(entry);
  }
  return entries;
}

}  // namespace

FolderMirror::FolderMirror(const std::vector<fs::path>& files, const fs::path& parent)
    : root_(parent) {
  // Such copies are large, and a benched that was killed leaves them.
  remove_abandoned_folders(parent);
  std::set<fs::path> replaced;
  std::set<fs::path> folders;
  for (const fs::path& file : files) {
    replaced.insert(real_path(file));
    for (const fs::path& folder : {real_path(file).parent_path(), real_path(file.parent_path())})
      std::ranges::copy(ancestors(folder), std::inserter(folders, folders.end()));
  }
  const auto mirrored = [&](const fs::path& path) { return root_.path() / path.relative_path(); };
  for (const fs::path& folder : folders) {
    create_folders(mirrored(folder));
    for (const fs::path& entry : entries_of(folder)) {
      if (folders.contains(entry) || replaced.contains(entry)) continue;
      // Such as libz.so.1, for libz.so.1.3.
      std::error_code gone;
      const bool is_other_name = fs::is_symlink(entry, gone) && replaced.contains(real_path(entry));
      fs::create_symlink(is_other_name ? mirrored(real_path(entry)) : entry, mirrored(entry));
    }
  }
}

fs::path FolderMirror::place_of(const fs::path& file) const {
  return root_.path() / real_path(file.parent_path()).relative_path() / file.filename();
}

void FolderMirror::put(const fs::path& file, const fs::path& content) const {
  // Were the last copy removed first, the new one would get the very pages that it had.
  const fs::path copy = root_.path() / ".new-copy";
  copy_without_debug_information(content, copy);
  fs::permissions(copy, fs::perms::owner_all);
  fs::rename(copy, place_of(real_path(file)));
}

void FolderMirror::remove(const fs::path& file) const { remove_file(place_of(real_path(file))); }

bool allows_programs(const fs::path& folder) {
  struct statvfs facts{};
  return statvfs(folder.c_str(), &facts) == 0 && (facts.f_flag & ST_NOEXEC) == 0;
}

fs::path folder_for_programs(const fs::path& spare) {
  if (allows_programs(fs::temp_directory_path())) return fs::temp_directory_path();
  create_folders(spare);
  return spare;
}

}  // namespace benched::os
