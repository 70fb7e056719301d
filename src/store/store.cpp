#include "benched/store/store.h"

#include <unistd.h>

#include <algorithm>
#include <tuple>
#include <unordered_set>

#include "benched/base/error.h"

namespace benched {
namespace {

std::optional<RunKey> identify(const fs::path& file, Sink& sink) {
  const std::string name = file.filename();
  if (name.starts_with('.') || !name.ends_with(".json")) return std::nullopt;
  if (auto key = parse_document_name(name)) return key;
  try {
    return key_of(read_document_header(file));
  } catch (const Error& error) {
    sink.warn(fmt::format("ignoring a file that benched did not write: {}", error.what()));
    return std::nullopt;
  }
}

}  // namespace

std::vector<StoreEntry> Store::entries(Sink& sink) const {
  std::error_code error;
  const fs::directory_iterator files(folder_, error);
  if (error && error != std::errc::no_such_file_or_directory) {
    throw system_error("cannot read the results directory {}: {}", os::display_path(folder_),
                       error.message());
  }
  std::vector<StoreEntry> found;
  for (const fs::directory_entry& file : files) {
    if (auto key = identify(file.path(), sink)) found.push_back({std::move(*key), file.path()});
  }
  std::ranges::sort(found, [](const StoreEntry& left, const StoreEntry& right) {
    return std::tie(left.key.order_time, left.key.run_id, right.file.native()) >
           std::tie(right.key.order_time, right.key.run_id, left.file.native());
  });
  std::unordered_set<std::string> seen;
  std::erase_if(found,
                [&](const StoreEntry& entry) { return !seen.insert(entry.key.run_id).second; });
  return found;
}

void Store::require_writable() const {
  const std::vector<fs::path> folders = os::ancestors(folder_);
  const auto nearest = std::ranges::find_if(folders, os::exists);
  if (nearest == folders.end() || access((*nearest / ".").c_str(), W_OK | X_OK) == 0) return;
  const std::string reason = os::last_error();
  throw system_error(
      "cannot write to the results directory {}: {}; choose another with --results-dir, or use "
      "--no-save",
      os::display_path(folder_), reason);
}

void Store::add(const Run& run) const {
  os::create_folders(folder_);
  os::publish_file(folder_ / document_name(key_of(run.header)), document_text(run));
}

}  // namespace benched
