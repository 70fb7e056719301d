#include "benched/checkout/cache_upkeep.h"

#include "benched/base/hash.h"
#include "benched/base/log.h"
#include "benched/os/file_changes.h"

namespace benched {
namespace {

/// In a project's part of the cache: its folder, with the date of its last use; and its size, since
/// adding up every project's files would take seconds.
constexpr const char* owner_file = "project";
constexpr const char* size_file = "size";

double known_size(const fs::path& part) {
  if (const auto size = parse_number(os::read_or_empty(part / size_file))) return *size;
  const double size = size_of_folder(part);
  os::write_file(part / size_file, fmt::format("{}", size));
  return size;
}

/// A pin and a store's files stay, since nothing would make them again.
void remove_builds(const fs::path& part) {
  for (const std::string& name : os::visible_names(part)) {
    if (name.starts_with("variant-") ||
        contains(Strings{"base", "head", "clean", "submodules", bazel_cache_name, size_file}, name))
      fs::remove_all(part / name);
  }
}

void tidy_other_parts(const Config& config) {
  double total = config.kept_bytes;
  std::multimap<os::FileTime, fs::path> oldest_first;
  for (const std::string& name : os::visible_names(config.cache_dir)) {
    const fs::path part = config.cache_dir / name;
    if (name.size() != config.project_cache().filename().native().size() || !is_hexadecimal(name))
      continue;
    const auto owner = os::try_read_file(part / owner_file);
    if (owner && !os::exists(*owner) && os::try_lock_file(part / "lock")) {
      log_debug("cache: forgetting {}, which is gone", *owner);
      fs::remove_all(part);
      continue;
    }
    total += known_size(part);
    if (part != config.project_cache())
      oldest_first.emplace(os::write_time(part / owner_file), part);
  }
  for (const auto& [time, part] : oldest_first) {
    if (total <= config.cache_bytes) break;
    const os::Descriptor lock = os::try_lock_file(part / "lock");
    if (!lock) continue;
    log_debug("cache: it is over its limit, so the builds in {} go", part.string());
    total -= known_size(part);
    remove_builds(part);
    total += known_size(part);
  }
}

}  // namespace

double size_of_folder(const fs::path& folder) {
  double bytes = 0;
  std::error_code gone;
  for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied,
                                              gone);
       entry != end(entry); entry.increment(gone)) {
    if (entry->is_symlink(gone) || !entry->is_regular_file(gone)) continue;
    const std::uintmax_t size = entry->file_size(gone);
    bytes += gone ? 0 : static_cast<double>(size);
  }
  return bytes;
}

void tidy_cache(const Config& config, bool has_built) try {
  const fs::path own = config.project_cache();
  os::create_folders(own);
  os::replace_file(own / owner_file, config.root.native());
  os::write_file(own / ".gitignore", "*\n");
  if (has_built) os::remove_file(own / size_file);
  tidy_other_parts(config);
} catch (const std::exception& error) {
  log_debug("cache: it was not tidied: {}", error.what());
}

}  // namespace benched
