// The library that benched preloads to learn what a benchmark reads, and to give the old side of a
// round the files that it had then. It stands in front of the C library's ways to read or start a
// file. What gets past those, such as a module's own libraries, still shows among the loaded files.
//
// The hooks have names of their own, so that they need not repeat the C library's declarations.
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdarg>
#include <cstring>

#include "../preload/next.h"
#include "../preload/words.h"
#include "benched/measure/input_variables.h"
#include "files.h"

namespace benched::inputs {
namespace {

void note_loaded_files() {
  dl_iterate_phdr(
      [](dl_phdr_info* file, std::size_t /*size*/, void* /*unused*/) {
        if (*file->dlpi_name == '/') note(file->dlpi_name);
        return 0;
      },
      nullptr);
}

const char* file_name(const char* path) {
  const char* slash = std::strrchr(path, '/');
  return slash != nullptr ? slash + 1 : path;
}

[[gnu::constructor]] void note_start() {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  note(started, file_name(reinterpret_cast<const char*>(getauxval(AT_EXECFN))));
  std::array<char, PATH_MAX + 1> program{};
  if (readlink("/proc/self/exe", program.data(), PATH_MAX) > 0) note(program.data());
  note_loaded_files();
}

[[gnu::destructor]] void note_end() { note_loaded_files(); }

/// The path to open in place of `path`. A file that is only written is no input. A file that is
/// read and written gets no substitute, since that would change the copy in the cache.
const char* to_open(int folder, const char* path, int flags) {
  if ((flags & O_ACCMODE) == O_RDONLY) return use_file(folder, path);
  const bool is_new = (flags & (O_TRUNC | O_EXCL)) != 0 || (flags & O_TMPFILE) == O_TMPFILE;
  if ((flags & O_ACCMODE) == O_RDWR && !is_new) note(unknown);
  return path;
}

const char* to_open(const char* path, const char* mode) {
  if (*mode == 'w') return path;
  if (std::strchr(mode, '+') != nullptr) return to_open(AT_FDCWD, path, O_RDWR);
  return *mode == 'r' ? use_file(AT_FDCWD, path) : path;
}

/// A bare name is searched for, and shows once it is loaded.
const char* to_search(const char* name) {
  if (name == nullptr) return name;
  return std::strchr(name, '/') != nullptr ? use_file(AT_FDCWD, name) : substitute_named(name);
}

const char* to_start(const char* program) {
  if (program != nullptr) note(starting, file_name(program));
  return program;
}

/// The second argument of a call through `syscall`, which is the path where that opens a file.
const char* to_call(long number, long first, const char* second, long third) {
  if (number == SYS_openat)
    return to_open(static_cast<int>(first), second, static_cast<int>(third));
  // These reach files or servers in ways that are not followed here.
  for (const long other : {SYS_openat2, SYS_io_uring_setup, SYS_execve, SYS_connect}) {
    if (number == other) note(unknown);
  }
  return second;
}

}  // namespace
}  // namespace benched::inputs

using namespace benched::inputs;

// The real function is called last, since `dlopen` looks at where it returns to.
// NOLINTBEGIN(bugprone-macro-parentheses): the lists come in parentheses of their own
#define HOOK(Result, name, parameters, arguments)                              \
  [[gnu::visibility("default")]] Result hook_##name parameters __asm__(#name); \
  Result hook_##name parameters {                                              \
    static decltype(hook_##name)* real = nullptr;                              \
    return benched::preload::next(real, #name) arguments;                      \
  }
// NOLINTEND(bugprone-macro-parentheses)

// For the `execl` family. `call` gets the arguments as an array, `words`.
#define LIST_HOOK(name, call)                                                            \
  [[gnu::visibility("default")]] int hook_##name(const char* path, char* first,          \
                                                 ...) __asm__(#name);                    \
  int hook_##name(const char* path, char* first, ...) {                                  \
    std::va_list rest;                                                                   \
    va_start(rest, first);                                                               \
    const int failure =                                                                  \
        benched::preload::with_words(first, rest, [&](char** words) { return (call); }); \
    va_end(rest);                                                                        \
    return failure;                                                                      \
  }

#define OPEN_HOOKS(size)                                                                      \
  HOOK(int, open##size, (const char* path, int flags, int mode),                              \
       (to_open(AT_FDCWD, path, flags), flags, mode))                                         \
  HOOK(int, __open##size##_2, (const char* path, int flags),                                  \
       (to_open(AT_FDCWD, path, flags), flags))                                               \
  HOOK(int, openat##size, (int folder, const char* path, int flags, int mode),                \
       (folder, to_open(folder, path, flags), flags, mode))                                   \
  HOOK(int, __openat##size##_2, (int folder, const char* path, int flags),                    \
       (folder, to_open(folder, path, flags), flags))                                         \
  HOOK(void*, fopen##size, (const char* path, const char* mode), (to_open(path, mode), mode)) \
  HOOK(void*, freopen##size, (const char* path, const char* mode, void* stream),              \
       (to_open(path, mode), mode, stream))                                                   \
  HOOK(int, scandir##size, (const char* path, void* names, void* filter, void* order),        \
       (use_file(AT_FDCWD, path), names, filter, order))                                      \
  HOOK(int, stat##size, (const char* path, void* facts), (substitute_for(AT_FDCWD, path), facts))

extern "C" {
OPEN_HOOKS()
OPEN_HOOKS(64)
HOOK(void*, opendir, (const char* path), (use_file(AT_FDCWD, path)))
HOOK(int, chdir, (const char* path), ((note_folder_change(), path)))
HOOK(int, fchdir, (int folder), ((note_folder_change(), folder)))
HOOK(void*, dlopen, (const char* name, int flags), (to_search(name), flags))
HOOK(int, dlclose, (void* module), ((note_loaded_files(), module)))
HOOK(int, execve, (const char* path, void* words, void* variables),
     (to_start(use_file(AT_FDCWD, path)), words, variables))
HOOK(int, execv, (const char* path, void* words), (to_start(use_file(AT_FDCWD, path)), words))
HOOK(int, execvp, (const char* name, void* words), (to_start(to_search(name)), words))
HOOK(int, execvpe, (const char* name, void* words, void* variables),
     (to_start(to_search(name)), words, variables))
LIST_HOOK(execl, hook_execv(path, static_cast<void*>(words)))
LIST_HOOK(execlp, hook_execvp(path, static_cast<void*>(words)))
LIST_HOOK(execle, hook_execve(path, static_cast<void*>(words), va_arg(rest, void*)))
HOOK(int, posix_spawn,
     (void* process, const char* path, void* actions, void* setting, void* words, void* variables),
     (process, to_start(use_file(AT_FDCWD, path)), actions, setting, words, variables))
HOOK(int, posix_spawnp,
     (void* process, const char* name, void* actions, void* setting, void* words, void* variables),
     (process, to_start(to_search(name)), actions, setting, words, variables))
HOOK(int, connect, (int socket, void* address, unsigned size),
     ((note(unknown), socket), address, size))
HOOK(long, syscall,
     (long number, long first, const char* second, long third, long fourth, long fifth, long sixth),
     (number, first, to_call(number, first, second, third), third, fourth, fifth, sixth))
HOOK(char*, getenv, (const char* name), ((note("$", name), name)))
}
