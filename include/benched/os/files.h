#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "benched/os/paths.h"

/// Reading, writing and locking files, with errors that name the file.
namespace benched::os {

/// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_;
};

/// What `errno` says, in words.
std::string last_error();

/// Both return false at an error or an early end.
bool write_all(int descriptor, std::string_view bytes);
bool read_exactly(int descriptor, void* buffer, std::size_t size);

/// Throws when the file cannot be read or holds more than 512 MiB. `-` is standard input.
std::string read_file(const fs::path& path);

/// For files that may well be absent, such as those under /sys.
std::optional<std::string> try_read_file(const fs::path& path);
std::string read_or_empty(const fs::path& path);
/// At most that many bytes. Empty when it cannot be read.
std::string read_end(const fs::path& path, std::size_t size);

/// Creates or replaces a file that nothing else depends on.
void write_file(const fs::path& path, std::string_view content);

/// A reader sees the old content or the new, never a part. A symbolic link is replaced, not
/// followed.
void replace_file(const fs::path& path, std::string_view content);

void append_file(const fs::path& path, std::string_view content);

/// SHA-256, whatever the size.
std::string hash_file(const fs::path& path);

/// Holds an exclusive lock for as long as the result lives. Calls `on_wait` if another has it.
Descriptor lock_file(const fs::path& path, const std::function<void()>& on_wait);

/// The same without waiting: the result is false where another has it.
Descriptor try_lock_file(const fs::path& path);

/// Makes a file appear whole and durable, or not at all. It never replaces one, and returns false
/// when the name is taken.
bool publish_file(const fs::path& path, std::string_view content);

/// One that is gone already is no error.
void remove_file(const fs::path& path);

/// Those that do not start with a dot, in no order. None where the folder does not exist.
std::vector<std::string> visible_names(const fs::path& folder);

/// Empty when files could be made in it, once it has been created.
std::string why_not_writable(const fs::path& folder);

void create_folders(const fs::path& path);

/// Removed with all its content on destruction.
class TemporaryFolder {
 public:
  explicit TemporaryFolder(const fs::path& parent = fs::temp_directory_path());
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const fs::path& path() const { return path_; }

 private:
  fs::path path_;
  /// Locked, which tells it from one that a killed process left.
  Descriptor lock_;
};

/// Removes the temporary folders in `parent` that no process holds.
void remove_abandoned_folders(const fs::path& parent);

}  // namespace benched::os
