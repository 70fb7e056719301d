#include "source_copy.h"

#include <fmt/format.h>

#include "benched/base/hash.h"
#include "benched/base/text.h"
#include "benched/project/sources.h"

namespace benched {
namespace {

bool is_already(const fs::path& file, os::FileKind kind, std::string_view content) {
  const fs::file_status status = fs::symlink_status(file);
  if (kind == os::FileKind::link)
    return fs::is_symlink(status) && fs::read_symlink(file).native() == content;
  const bool runs = (status.permissions() & fs::perms::owner_exec) != fs::perms::none;
  return fs::is_regular_file(status) && runs == (kind == os::FileKind::executable) &&
         fs::file_size(file) == content.size() && os::try_read_file(file) == content;
}

}  // namespace

SourceCopy::SourceCopy(fs::path folder, fs::path list)
    : folder_(std::move(folder)), list_(std::move(list)) {
  os::create_folders(folder_);
}

void SourceCopy::add(const SourceTree& tree, Mirrors& mirrors) {
  const auto take = [&](const fs::path& path, os::FileKind kind, std::string_view content) {
    if (!tree.is_wanted || tree.is_wanted(path))
      put((tree.place / path).lexically_normal(), kind, content);
  };
  const os::SourceReader reader{take, tree.is_source,
                                std::bind_front(&Mirrors::with_commit, &mirrors)};
  tree.commit ? os::read_commit(tree.repository, *tree.commit, reader)
              : os::read_working_tree(tree.repository, reader);
  checkouts_.push_back(os::real_path(folder_ / tree.place));
  if (const auto shown = tree.repository.find_commit(tree.commit.value_or("HEAD")))
    os::imitate_checkout(tree.repository, shown->hash, folder_ / tree.place);
}

void SourceCopy::put(const fs::path& path, os::FileKind kind, std::string_view content) {
  digests_[path] = fmt::format("{} {}", static_cast<int>(kind), sha256(content));
  make_way(path.parent_path());
  const fs::path file = folder_ / path;
  if (is_already(file, kind, content)) return;
  note_change(path, fs::remove_all(file) > 0);
  if (kind == os::FileKind::link) {
    fs::create_symlink(content, file);
    return;
  }
  os::write_file(file, content);
  if (kind == os::FileKind::executable)
    fs::permissions(file, fs::perms::owner_exec, fs::perm_options::add);
}

/// Where an earlier revision had a file or a link in place of a folder, nothing is written through
/// it.
void SourceCopy::make_way(const fs::path& path) const {
  fs::path folder = folder_;
  for (const fs::path& part : path) {
    folder /= part;
    if (fs::is_directory(fs::symlink_status(folder))) continue;
    fs::remove(folder);
    os::create_folders(folder);
  }
}

std::string SourceCopy::finish() {
  for (const std::string& path : split(os::read_or_empty(list_), '\0')) {
    const fs::path file = folder_ / path;
    const bool is_behind_link = os::real_path(file.parent_path()) != file.parent_path();
    if (path.empty() || digests_.contains(path) || is_behind_link) continue;
    note_change(path, false);
    remove_with_empty_folders(file);
  }
  std::string paths;
  std::string everything;
  for (const auto& [path, digest] : digests_) {
    paths += path + '\0';
    everything += fmt::format("{} {}\n", digest, path);
  }
  os::write_file(list_, paths);
  return sha256(everything);
}

void SourceCopy::note_change(const fs::path& path, bool is_edit) {
  if (!is_documentation(path) && !(is_edit && is_compiled(path))) has_only_compiled_edits_ = false;
}

std::vector<fs::path> SourceCopy::sources() const {
  std::vector<fs::path> files;
  files.reserve(digests_.size());
  for (const auto& [path, digest] : digests_) files.push_back(folder_ / path);
  return files;
}

std::vector<fs::path> SourceCopy::products() const {
  std::vector<fs::path> files;
  for (auto entry =
           fs::recursive_directory_iterator(folder_, fs::directory_options::skip_permission_denied);
       entry != end(entry); ++entry) {
    const bool is_folder = entry->is_directory() && !entry->is_symlink();
    if (entry->path().filename() == ".git" && contains(checkouts_, entry->path().parent_path())) {
      entry.disable_recursion_pending();
    } else if (is_folder ? fs::is_empty(*entry)
                         : !digests_.contains(entry->path().lexically_relative(folder_))) {
      files.push_back(*entry);
    }
  }
  return files;
}

void SourceCopy::remove_products(const std::function<bool(const fs::path&)>& is_stale) const {
  for (const fs::path& file : products()) {
    if (is_stale(file)) remove_with_empty_folders(file);
  }
}

/// A build may look for those folders.
void SourceCopy::remove_with_empty_folders(fs::path file) const {
  for (std::error_code ignored; file != folder_ && fs::remove(file, ignored);)
    file = file.parent_path();
}

}  // namespace benched
