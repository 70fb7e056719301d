#include "benched/os/file_changes.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <ctime>
#include <thread>

#include "benched/base/hash.h"

namespace benched::os {
namespace {

using namespace std::chrono_literals;

FileTime from(const timespec& time) { return time.tv_sec * 1s + FileTime(time.tv_nsec); }

FileTime read_clock(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return from(time);
}

void collect(const fs::path& folder, const std::function<bool(const std::string&)>& wants_name,
             std::vector<fs::path>& found) {
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    const std::string name = entry.path().filename();
    if (!entry.is_directory(ignored)) {
      if (wants_name(name)) found.push_back(entry);
    } else if (!entry.is_symlink(ignored) && name != ".git") {
      collect(entry, wants_name, found);
    }
  }
}

}  // namespace

std::optional<FileTime> change_time(const fs::path& file) {
  struct stat status{};
  if (stat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return from(status.st_ctim);
}

FileTime write_time(const fs::path& file) {
  struct stat status{};
  return stat(file.c_str(), &status) == 0 ? from(status.st_mtim) : FileTime();
}

std::string stamp_of(const fs::path& file) {
  std::error_code is_no_file;
  return sha256(is_folder(file) ? join(visible_names(file), "\n")
                                : fmt::format("{} {}", fs::file_size(file, is_no_file),
                                              write_time(file).count()))
      .substr(0, 16);
}

FileTime arrival_time(const fs::path& file) {
  struct statx status{};
  statx(AT_FDCWD, file.c_str(), 0, STATX_BTIME, &status);
  return std::max(write_time(file), from({status.stx_btime.tv_sec, status.stx_btime.tv_nsec}));
}

FileTime await_file_tick() {
  const FileTime start = read_clock(CLOCK_REALTIME);
  while (read_clock(CLOCK_REALTIME_COARSE) <= start) std::this_thread::sleep_for(500us);
  return start + 1ns;
}

void outwait_coarse_stamp(FileTime stamp) {
  if (stamp % 1s != 0ns) return;
  std::this_thread::sleep_for(std::min<FileTime>(2s, stamp + 2s - read_clock(CLOCK_REALTIME)));
}

std::vector<fs::path> files_below(const fs::path& folder,
                                  const std::function<bool(const std::string&)>& wants_name) {
  std::vector<fs::path> found;
  collect(folder, wants_name, found);
  std::ranges::sort(found);
  return found;
}

}  // namespace benched::os
