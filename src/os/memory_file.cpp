#include "benched/os/memory_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "benched/base/error.h"

namespace benched::os {

MemoryFile::MemoryFile(std::string_view content) : file_(memfd_create("benched", MFD_CLOEXEC)) {
  if (!file_ || !write_all(file_.get(), content))
    throw system_error("cannot make a file in memory: {}", last_error());
}

SharedMemory::SharedMemory(const MemoryFile& file, std::size_t size)
    : start_(mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file.file_.get(), 0)),
      size_(size) {
  if (start_ == MAP_FAILED || ftruncate(file.file_.get(), static_cast<off_t>(size)) != 0)
    throw system_error("cannot share memory: {}", last_error());
}

SharedMemory::~SharedMemory() { munmap(start_, size_); }

Descriptor open_folder(const fs::path& folder) {
  return Descriptor(open(folder.c_str(), O_PATH | O_CLOEXEC));
}

bool is_memory_file(std::string_view path) {
  return path.starts_with("/proc/") || path.starts_with("/memfd:");
}

fs::path path_of(const Descriptor& file) {
  return fmt::format("/proc/{}/fd/{}", getpid(), file.get());
}

}  // namespace benched::os
