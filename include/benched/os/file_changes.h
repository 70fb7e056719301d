#pragma once

#include <chrono>
#include <optional>

#include "benched/os/files.h"

/// Tells a file that a child process wrote from one that was there before.
namespace benched::os {

using FileTime = std::chrono::nanoseconds;

/// When a regular file was last written or renamed. Unlike the modification time, no program can
/// set it.
std::optional<FileTime> change_time(const fs::path& file);

/// The modification time, which is what a build goes by. Zero for a file that is not there.
FileTime write_time(const fs::path& file);

/// A short digest of a file's size and modification time, or of the names in a folder.
std::string stamp_of(const fs::path& file);

/// `write_time`, or when the file was created here if that is later, as for one that was unpacked.
FileTime arrival_time(const fs::path& file);

/// Files are stamped by a clock that ticks every few milliseconds. Waits for its next tick, and
/// returns a time that only later changes reach.
FileTime await_file_tick();

/// Waits, on a file system that counts whole seconds, until a change would show against `stamp`.
void outwait_coarse_stamp(FileTime stamp);

/// The files at any depth whose names pass, sorted. Links to folders, and .git, are not entered.
std::vector<fs::path> files_below(const fs::path& folder,
                                  const std::function<bool(const std::string&)>& wants_name);

}  // namespace benched::os
