// Google Benchmark makes one object for each pass, which has held the same members since 1.5:
//
//     totals, a number, two strings, a flag, a map | a mutex | a count (up to 1.9.1) | the barrier
//
// The barrier is a mutex, a condition variable and three numbers. Only the sizes of the strings and
// of the map depend on the C++ library. Nothing is written there unless the barrier is at its first
// meeting, the map is empty and so points to itself, and the totals are still zero.
#include "library.h"

#include <fcntl.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <string_view>
#include <utility>

namespace benched::turns {
namespace {

using Word = std::uintptr_t;

/// Sizes and positions, in words.
struct Layout {
  std::ptrdiff_t string_size;
  int map_size;
  /// In an empty map, the word at `pointer` holds the address of the word at `pointee`.
  int pointer;
  int pointee;
};

/// libstdc++ with its old strings, libc++, and libstdc++. The shortest comes first, so that the
/// search ends inside the object.
constexpr std::array<Layout, 3> layouts{{{1, 6, 3, 1}, {3, 3, 0, 1}, {4, 6, 3, 1}}};
constexpr std::ptrdiff_t mutex_words = sizeof(pthread_mutex_t) / sizeof(Word);
/// The totals, and the number after them.
constexpr int zero_words = 5;

/// Whether `address` can be read without a fault, given that `known` can. A program's own condition
/// variable may lie at the edge of its memory.
bool is_readable(const void* address, const void* known) {
  constexpr Word smallest_page = 4096;
  if (reinterpret_cast<Word>(address) / smallest_page ==
      reinterpret_cast<Word>(known) / smallest_page)
    return true;
  const timespec at_once{};
  return syscall(SYS_futex, address, FUTEX_WAIT_PRIVATE, 1, &at_once) == 0 || errno != EFAULT;
}

}  // namespace

Totals* totals_before(pthread_cond_t* condition) {
  const Barrier& barrier = barrier_after(condition);
  if (!is_readable(&barrier.waiting, condition) || barrier.threads < 1 || barrier.meetings != 1 ||
      barrier.waiting != 0)
    return nullptr;
  for (const Layout& layout : layouts) {
    for (const int count_words : {0, 1}) {
      Word* map =
          reinterpret_cast<Word*>(condition) - 2 * mutex_words - count_words - layout.map_size;
      Word* totals = map - 1 - 2 * layout.string_size - zero_words;
      if (is_readable(totals, condition) &&
          map[layout.pointer] == reinterpret_cast<Word>(map + layout.pointee) &&
          std::count(totals, totals + zero_words, 0) == zero_words)
        return reinterpret_cast<Totals*>(totals);
    }
  }
  return nullptr;
}

int EndedBenchmarks::count(const char* results_file) {
  const int file = open(results_file, O_RDONLY | O_CLOEXEC);
  std::array<char, 4096> text;
  for (ssize_t size = 0; (size = pread(file, text.data(), text.size() - 1, read_bytes_)) > 0;) {
    text[size] = '\0';
    char* line = text.data();
    for (char* end = nullptr; (end = std::strchr(line, '\n')) != nullptr; line = end + 1)
      read_line({line, end});
    // An unfinished line is read again, unless it is too long to be one that matters.
    const bool is_full = size + 1 == std::ssize(text);
    read_bytes_ += line == text.data() && is_full ? size : line - text.data();
    if (!is_full) break;
  }
  close(file);
  return count_;
}

/// A benchmark's rows start with its first repetition, or else with its mean, if it reports only
/// aggregates. Neither is among the rows of a complexity fit.
void EndedBenchmarks::read_line(std::string_view line) {
  const bool is_name = line.starts_with(R"(      "run_name": )");
  // Two benchmarks of one name differ in the indexes, which come before it.
  if (is_name || line.starts_with(R"(      "family_index": )") ||
      line.starts_with(R"(      "per_family_instance_index": )")) {
    for (const char letter : line) next_name_ = next_name_ * 131 + (letter & 0xFF);
    if (!is_name) return;
    if (next_name_ != name_) is_name_counted_ = false;
    name_ = std::exchange(next_name_, 0);
  } else if (!is_name_counted_ && (line == R"(      "repetition_index": 0,)" ||
                                   line == R"(      "aggregate_name": "mean",)")) {
    is_name_counted_ = true;
    ++count_;
  }
}

}  // namespace benched::turns
