#include "source_copy.h"

#include <fmt/format.h>

#include "benched/base/hash.h"
#include "benched/base/text.h"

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
  if (const auto shown = tree.repository.find_commit(tree.commit.value_or("HEAD")))
    os::imitate_checkout(tree.repository, shown->hash, folder_ / tree.place);
}

void SourceCopy::put(const fs::path& path, os::FileKind kind, std::string_view content) {
  digests_[path] = fmt::format("{} {}", static_cast<int>(kind), sha256(content));
  make_way(path.parent_path());
  const fs::path file = folder_ / path;
  if (is_already(file, kind, content)) return;
  fs::remove_all(file);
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
    fs::path file = folder_ / path;
    const bool is_behind_link = os::real_path(file.parent_path()) != file.parent_path();
    if (path.empty() || digests_.contains(path) || is_behind_link) continue;
    // Folders that this empties go too: a build may look for them.
    for (std::error_code ignored; file != folder_ && fs::remove(file, ignored);)
      file = file.parent_path();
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

}  // namespace benched
