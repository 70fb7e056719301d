#include "files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstring>
#include <span>

#include "benched/measure/input_variables.h"

namespace benched::inputs {
namespace {

struct Substitute {
  const char* name;
  const char* path;
  dev_t device;
  ino_t inode;
};

struct KeptErrno {
  int value = errno;
  ~KeptErrno() { errno = value; }
};

/// This library stands in front of `getenv`, `open` and `stat`, so it cannot call them.
const char* variable(const char* name) {
  const std::size_t length = std::strlen(name);
  for (char* const* entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
    if (std::strncmp(*entry, name, length) == 0 && (*entry)[length] == '=')
      return *entry + length + 1;
  }
  return nullptr;
}

bool describe(int folder, const char* path, struct stat& facts) {
  return syscall(SYS_newfstatat, folder, path, &facts, 0) == 0;
}

/// Read on first use, which may be before this library's constructor, and is before any thread.
struct Settings {
  const char* log = nullptr;
  std::array<Substitute, 1024> substitutes{};
  std::size_t count = 0;
  std::array<char, 1 << 17> text{};
} settings;

std::span<const Substitute> substitutes() {
  if (settings.log == nullptr) {
    const char* log = variable(log_variable);
    const char* list = variable(substitutes_variable);
    settings.log = log != nullptr ? log : "";
    if (list != nullptr) std::snprintf(settings.text.data(), settings.text.size(), "%s", list);
    for (char* rest = settings.text.data();
         rest != nullptr && settings.count < settings.substitutes.size();) {
      const char* file = strsep(&rest, "\n");
      const char* other = strsep(&rest, "\n");
      if (struct stat facts{}; other != nullptr && describe(AT_FDCWD, file, facts))
        settings.substitutes[settings.count++] = {std::strrchr(file, '/') + 1, other, facts.st_dev,
                                                  facts.st_ino};
    }
  }
  return std::span(settings.substitutes).first(settings.count);
}

void write_line(const char* start, const char* rest) {
  substitutes();
  const auto file = static_cast<int>(
      syscall(SYS_openat, AT_FDCWD, settings.log, O_WRONLY | O_APPEND | O_CLOEXEC));
  const auto part = [](const char* text) {
    return iovec{const_cast<char*>(text), std::strlen(text)};
  };
  const std::array parts{part(start), part(rest), part("\n")};
  if (file < 0) return;
  syscall(SYS_writev, file, parts.data(), parts.size());
  close(file);
}

/// Counts changes of the working directory, after each of which a relative path names another file.
std::atomic<std::size_t> folder_changes;

/// A timed loop may open a file millions of times, and must pay for the log only once.
bool is_new(const char* text, std::size_t hash) {
  constexpr std::size_t most_lines = 1024;
  static std::array<std::atomic<std::size_t>, 2 * most_lines> seen;
  static std::atomic<std::size_t> count;
  if (count > most_lines) return false;
  for (; *text != '\0'; ++text) hash = hash * 131 + static_cast<unsigned char>(*text);
  for (std::size_t place = hash;; ++place) {
    std::size_t known = 0;
    if (seen[place % seen.size()].compare_exchange_strong(known, hash | 1U << 31U)) break;
    if (known == (hash | 1U << 31U)) return false;
  }
  if (++count > most_lines) write_line(unknown, "");
  return true;
}

}  // namespace

void note_folder_change() { ++folder_changes; }

void note(const char* start, const char* rest) {
  const KeptErrno kept;
  if (*rest != '\0' ? is_new(rest, *start) : is_new(start, 0)) write_line(start, rest);
}

const char* substitute_for(int folder, const char* path) {
  const KeptErrno kept;
  struct stat facts{};
  if (substitutes().empty() || !describe(folder, path, facts)) return path;
  for (const Substitute& one : substitutes()) {
    if (one.device == facts.st_dev && one.inode == facts.st_ino) return one.path;
  }
  return path;
}

const char* substitute_named(const char* name) {
  for (const Substitute& one : substitutes()) {
    if (std::strcmp(one.name, name) == 0) return one.path;
  }
  return name;
}

const char* use_file(int folder, const char* path) {
  const KeptErrno kept;
  const char* used = substitute_for(folder, path);
  if (used != path || path == nullptr ||
      !is_new(path, *path == '/' ? 0 : folder + folder_changes * 1024))
    return used;
  std::array<char, PATH_MAX + 2> start{};
  if (*path != '/') {
    std::array<char, 32> link{"/proc/self/cwd"};
    if (folder != AT_FDCWD) std::snprintf(link.data(), link.size(), "/proc/self/fd/%d", folder);
    if (const ssize_t size = readlink(link.data(), start.data(), PATH_MAX); size > 0)
      start[size] = '/';
  }
  write_line(start.data(), path);
  return path;
}

}  // namespace benched::inputs
