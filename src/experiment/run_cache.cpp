#include "run_cache.h"

#include "benched/base/error.h"
#include "benched/base/hash.h"
#include "benched/base/log.h"
#include "benched/measure/target.h"

namespace benched {
namespace {

std::map<fs::path, std::uintmax_t> sizes_in(const fs::path& folder) {
  std::map<fs::path, std::uintmax_t> sizes;
  os::create_folders(folder);
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) sizes[entry.path().lexically_relative(folder)] = entry.file_size();
  }
  return sizes;
}

os::Descriptor lock(const fs::path& kept) {
  return os::lock_file(kept.string() + ".lock", [] {});
}

}  // namespace

RunCache::RunCache(const Config& config, const RunPlan& run, os::Launcher& launcher)
    : own_(run.cache()), launcher_(&launcher) {
  if (run.cache_key.empty()) return;
  kept_ = config.project_cache() / "experiment-caches" / sha256(run.cache_key).substr(0, 16);
  os::create_folders(kept_);
  const os::Descriptor held = lock(kept_);
  copy(kept_, own_);
  sizes_ = sizes_in(own_);
  log_debug("cache: the run starts with {} from {}", count_of(sizes_.size(), "file"),
            kept_.string());
  if (run.cache_link.empty()) return;
  if (os::exists(run.cache_link))
    throw input_error("cache.path: the checkout has {} already", run.cache_link.string());
  os::create_folders(run.cache_link.parent_path());
  fs::create_directory_symlink(own_, run.cache_link);
}

std::optional<std::string> RunCache::keep_additions() {
  if (kept_.empty()) return std::nullopt;
  const auto before = std::exchange(sizes_, sizes_in(own_));
  const auto added = std::ranges::find_if(sizes_, [&](const auto& file) {
    return !before.contains(file.first) || before.at(file.first) < file.second;
  });
  if (added == sizes_.end()) return std::nullopt;
  log_debug("cache: {} gets the run's additions, such as {}", kept_.string(),
            added->first.string());
  const os::TemporaryFolder scratch(kept_.parent_path());
  copy(own_, scratch.path() / "new");
  const os::Descriptor held = lock(kept_);
  std::error_code absent;
  fs::rename(kept_, scratch.path() / "old", absent);
  fs::rename(scratch.path() / "new", kept_);
  return added->first;
}

/// Caches go by their files' times, which std::filesystem::copy would lose.
void RunCache::copy(const fs::path& from, const fs::path& to) {
  const os::Process process = os::with_words({}, {"cp", "-a", "--", from, to});
  const os::Outcome outcome = launcher_->run(process);
  if (!outcome.succeeded())
    throw system_error("cannot copy the cache: cp {}", describe_failure(outcome, process));
}

}  // namespace benched
