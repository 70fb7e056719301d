#include "benched/os/files.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <system_error>

#include "benched/base/error.h"
#include "benched/base/hash.h"
#include "benched/base/limits.h"
#include "benched/base/log.h"
#include "benched/os/interrupt.h"

namespace benched::os {
namespace {

Descriptor open_for_writing(const fs::path& path, int flags) {
  return Descriptor(open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0666));
}

void write_with(int flags, const fs::path& path, std::string_view content) {
  const Descriptor file = open_for_writing(path, flags);
  if (!file || !write_all(file.get(), content)) {
    throw system_error("cannot write {}: {}", path.string(), last_error());
  }
}

/// Some file systems have only one of the two ways to name a file without replacing another.
bool name_without_replacing(const fs::path& from, const fs::path& to) {
  return link(from.c_str(), to.c_str()) == 0 ||
         (errno != EEXIST &&
          renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0);
}

/// Makes its entries durable, where the file system can be asked to.
bool sync_folder(const fs::path& path) {
  const Descriptor folder(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  return !folder || fsync(folder.get()) == 0 || errno == EINVAL || errno == ENOTSUP;
}

Descriptor locked(Descriptor file) {
  return file && flock(file.get(), LOCK_EX | LOCK_NB) == 0 ? std::move(file) : Descriptor();
}

Descriptor locked_folder(const fs::path& folder) {
  return locked(Descriptor(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC)));
}

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

std::string last_error() { return std::generic_category().message(errno); }

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(write(descriptor, bytes.data(), bytes.size()));
    if (count < 0) return false;
    bytes.remove_prefix(count);
  }
  return true;
}

bool read_exactly(int descriptor, void* buffer, std::size_t size) {
  for (std::size_t done = 0; done < size;) {
    const ssize_t count =
        TEMP_FAILURE_RETRY(read(descriptor, static_cast<char*>(buffer) + done, size - done));
    if (count <= 0) return false;
    done += count;
  }
  return true;
}

std::string read_file(const fs::path& path) {
  const bool is_stdin = path == "-";
  const auto unreadable = [&] {
    const std::string reason = last_error();
    return input_error("cannot read {}: {}", display_path(path), reason);
  };
  const auto require_room = [&](std::size_t size) {
    if (size > input_limit) at_place(display_path(path), [&] { check_size(size); });
  };
  const Descriptor file(is_stdin ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0) throw unreadable();
  require_room(status.st_size);
  std::string content;
  content.reserve(status.st_size);
  std::array<char, 65536> buffer;
  while (const ssize_t count = TEMP_FAILURE_RETRY(read(file.get(), buffer.data(), buffer.size()))) {
    if (count < 0) throw unreadable();
    require_room(content.size() + count);
    content.append(buffer.data(), count);
  }
  return content;
}

std::optional<std::string> try_read_file(const fs::path& path) {
  try {
    return read_file(path);
  } catch (const Error& error) {
    if (os::exists(path)) log_debug("going on without a file: {}", error.what());
    return std::nullopt;
  }
}

std::string read_or_empty(const fs::path& path) { return try_read_file(path).value_or(""); }

std::string read_end(const fs::path& path, std::size_t size) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) return {};
  std::string text(size, '\0');
  const off_t start = std::max<off_t>(lseek(file.get(), 0, SEEK_END) - std::ssize(text), 0);
  text.resize(std::max<ssize_t>(pread(file.get(), text.data(), size, start), 0));
  return text;
}

void write_file(const fs::path& path, std::string_view content) {
  write_with(O_TRUNC, path, content);
}

void replace_file(const fs::path& path, std::string_view content) {
  const fs::path temporary = path.parent_path() / fmt::format(".{}.tmp", random_id());
  const Descriptor file = open_for_writing(temporary, O_EXCL);
  if (file && write_all(file.get(), content) && rename(temporary.c_str(), path.c_str()) == 0)
    return;
  const std::string reason = last_error();
  unlink(temporary.c_str());
  throw system_error("cannot write {}: {}", display_path(path), reason);
}

void append_file(const fs::path& path, std::string_view content) {
  write_with(O_APPEND, path, content);
}

std::string hash_file(const fs::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  const std::size_t size = fs::file_size(path);
  if (size == 0) return sha256("");
  void* bytes = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.get(), 0);
  if (bytes == MAP_FAILED) throw system_error("cannot read {}: {}", path.string(), last_error());
  std::string hash = sha256({static_cast<const char*>(bytes), size});
  munmap(bytes, size);
  return hash;
}

Descriptor lock_file(const fs::path& path, const std::function<void()>& on_wait) {
  Descriptor file = open_for_writing(path, 0);
  while (!file || flock(file.get(), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK || interrupt_signal() != 0)
      throw system_error("cannot lock {}: {}", path.string(), last_error());
    on_wait();
    usleep(100'000);
  }
  return file;
}

Descriptor try_lock_file(const fs::path& path) {
  return locked(Descriptor(open(path.c_str(), O_RDONLY | O_CREAT | O_CLOEXEC, 0666)));
}

bool publish_file(const fs::path& path, std::string_view content) {
  const fs::path temporary = path.parent_path() / fmt::format(".{}.tmp", random_id());
  const Descriptor file = open_for_writing(temporary, O_EXCL);
  const bool published = file && write_all(file.get(), content) && fsync(file.get()) == 0 &&
                         name_without_replacing(temporary, path);
  const int cause = errno;
  unlink(temporary.c_str());
  errno = cause;
  if ((!published && cause != EEXIST) || !sync_folder(path.parent_path())) {
    const std::string reason = last_error();
    throw system_error("cannot write {}: {}", display_path(path), reason);
  }
  return published;
}

void remove_file(const fs::path& path) {
  if (unlink(path.c_str()) == 0 || errno == ENOENT) return;
  const std::string reason = last_error();
  throw system_error("cannot delete {}: {}", display_path(path), reason);
}

void create_folders(const fs::path& path) {
  if (is_folder(path)) return;
  std::error_code error;
  fs::create_directories(path, error);
  if (error) throw system_error("cannot create {}: {}", display_path(path), error.message());
}

std::vector<std::string> visible_names(const fs::path& folder) {
  // std::filesystem would take twice as long, to split each path into its parts.
  const std::unique_ptr<DIR, int (*)(DIR*)> stream(opendir(folder.c_str()), closedir);
  std::vector<std::string> names;
  while (stream) {
    errno = 0;
    const dirent* entry = readdir(stream.get());
    if (entry == nullptr) break;
    if (entry->d_name[0] != '.') names.emplace_back(entry->d_name);
  }
  if (errno == 0 || errno == ENOENT) return names;
  const std::string reason = last_error();
  throw system_error("cannot read the directory {}: {}", display_path(folder), reason);
}

std::string why_not_writable(const fs::path& folder) {
  const std::vector<fs::path> folders = ancestors(folder);
  const auto nearest = std::ranges::find_if(folders, os::exists);
  if (nearest == folders.end() || access((*nearest / ".").c_str(), W_OK | X_OK) == 0) return {};
  return last_error();
}

TemporaryFolder::TemporaryFolder(const fs::path& parent) {
  std::string name = fs::absolute(parent) / "benched-tmp-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw system_error("cannot create {}: {}; set TMPDIR to a writable folder", name, last_error());
  }
  path_ = real_path(name);
  lock_ = locked_folder(path_);
}

void remove_abandoned_folders(const fs::path& parent) {
  // A new one may not be locked yet.
  const auto old = fs::file_time_type::clock::now() - std::chrono::seconds(10);
  for (const std::string& name : visible_names(parent)) {
    std::error_code not_ours;
    if (name.starts_with("benched-tmp-") && fs::last_write_time(parent / name, not_ours) < old &&
        locked_folder(parent / name))
      fs::remove_all(parent / name, not_ours);
  }
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace benched::os
