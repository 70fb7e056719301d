#include "source_copy.h"

#include <fmt/format.h>

#include "benched/base/hash.h"
#include "benched/base/text.h"
#include "benched/project/sources.h"

namespace benched {

SourceCopy::SourceCopy(fs::path folder, CheckedOut checked_out, const fs::path& list,
                       const std::function<bool(const fs::path&)>& counts)
    : folder_(std::move(folder)), checked_out_(std::move(checked_out)) {
  std::map<std::string, std::string> before;
  for (const std::string& record : split(os::read_or_empty(list), '\0')) {
    const std::size_t tab = record.find('\t');
    if (tab != std::string::npos) before[record.substr(tab + 1)] = record.substr(0, tab);
  }
  std::string records;
  for (const auto& [file, id] : checked_out_.files) {
    if (!counts(file)) continue;
    const std::string path = file.lexically_relative(folder_);
    records += fmt::format("{}\t{}", id, path) + '\0';
    const auto earlier = before.extract(path);
    if (!earlier || earlier.mapped() != id) note_change(path, !earlier.empty());
  }
  for (const auto& [path, id] : before) note_change(path, false);
  os::write_file(list, records);
  digest_ = sha256(records);
}

void SourceCopy::note_change(const fs::path& path, bool is_edit) {
  if (!is_documentation(path) && !(is_edit && is_compiled(path))) has_only_compiled_edits_ = false;
  if (is_edit) edited_.push_back(folder_ / path);
}

std::vector<fs::path> SourceCopy::sources() const {
  std::vector<fs::path> files;
  files.reserve(checked_out_.files.size());
  for (const auto& [file, id] : checked_out_.files) files.push_back(file);
  return files;
}

std::vector<fs::path> SourceCopy::products() const {
  std::vector<fs::path> files;
  for (auto entry =
           fs::recursive_directory_iterator(folder_, fs::directory_options::skip_permission_denied);
       entry != end(entry); ++entry) {
    const bool is_folder = entry->is_directory() && !entry->is_symlink();
    if (entry->path().filename() == ".git" &&
        contains(checked_out_.tops, entry->path().parent_path())) {
      entry.disable_recursion_pending();
    } else if (!checked_out_.files.contains(*entry) && (!is_folder || fs::is_empty(*entry))) {
      files.push_back(*entry);
    }
  }
  return files;
}

void SourceCopy::remove_products(const std::function<bool(const fs::path&)>& is_stale) const {
  for (const fs::path& file : products()) {
    if (!is_stale(file)) continue;
    // A build may look for the folders too.
    std::error_code not_empty;
    for (fs::path gone = file; gone != folder_ && fs::remove(gone, not_empty);)
      gone = gone.parent_path();
  }
}

}  // namespace benched
