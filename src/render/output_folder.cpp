#include "benched/render/output_folder.h"

#include <fmt/format.h>

#include "benched/base/error.h"
#include "benched/base/hash.h"
#include "benched/base/text.h"

namespace benched {

OutputFolder::OutputFolder(fs::path folder, const std::string& format, const OutputGuard& guard,
                           std::function<bool(const std::string&)> is_own)
    : folder_(std::move(folder)),
      list_(folder_ / fmt::format(".benched-{}-files", format)),
      guard_(&guard),
      is_own_(std::move(is_own)) {
  os::create_folders(folder_);
  for (const std::string& line : split_lines(os::read_or_empty(list_))) {
    if (const std::size_t gap = line.find("  "); gap != std::string::npos)
      listed_[trim(line.substr(gap))] = line.substr(0, gap);
  }
}

void OutputFolder::write(const std::string& path, const std::string& content) {
  const std::string& hash = written_[path] = sha256(content);
  guard_->check(folder_ / path);
  const auto present = os::try_read_file(folder_ / path);
  const auto listed = listed_.find(path);
  const bool is_listed = present && listed != listed_.end() && listed->second == sha256(*present);
  if (present && !is_listed && *present != content && !is_own_(*present)) {
    throw input_error("{} is not a file that benched wrote; move it, or choose another --output",
                      os::display_path(folder_ / path));
  }
  // At once, so that what an interruption leaves is known as benched's.
  if (listed == listed_.end()) os::append_file(list_, fmt::format("{}  {}\n", hash, path));
  os::create_folders((folder_ / path).parent_path());
  os::replace_file(folder_ / path, content);
}

void OutputFolder::finish() {
  const fs::path root = os::real_path(folder_);
  for (const auto& [path, hash] : listed_) {
    const fs::path file = root / path;
    if (path.empty() || written_.contains(path) || os::real_path(file) != file ||
        !os::is_within(file, root)) {
      continue;
    }
    const auto content = os::try_read_file(file);
    if (!content || sha256(*content) != hash) continue;
    std::error_code kept;
    fs::remove(file, kept);
    // That fails, as it should, for a folder that still holds anything.
    if (file.parent_path() != root) fs::remove(file.parent_path(), kept);
  }
  std::string list;
  for (const auto& [path, hash] : written_) list += fmt::format("{}  {}\n", hash, path);
  os::replace_file(list_, list);
}

}  // namespace benched
