#pragma once

#include <string_view>

#include "benched/os/files.h"

/// Gives a child process a file that is on no disk: a secret, a library, or memory to share.
namespace benched::os {

/// By which another of this user's processes can open it too.
fs::path path_of(const Descriptor& file);

/// A folder, held open for the sake of its `path_of`.
Descriptor open_folder(const fs::path& folder);

/// Whether a process names such a file so, among those that it has loaded.
bool is_memory_file(std::string_view path);

class MemoryFile {
 public:
  explicit MemoryFile(std::string_view content);

  /// For this user's processes, while the object lives.
  [[nodiscard]] fs::path path() const { return path_of(file_); }

 private:
  friend class SharedMemory;

  Descriptor file_;
};

/// Makes the file that many zero bytes long, and maps it.
class SharedMemory {
 public:
  SharedMemory(const MemoryFile& file, std::size_t size);
  SharedMemory(const SharedMemory&) = delete;
  SharedMemory& operator=(const SharedMemory&) = delete;
  ~SharedMemory();

  [[nodiscard]] void* start() const { return start_; }

 private:
  void* start_;
  std::size_t size_;
};

}  // namespace benched::os
