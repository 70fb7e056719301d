#pragma once

#include <alloca.h>

#include <cstdarg>
#include <cstddef>

namespace benched::preload {

/// Calls `start` with the arguments of an `execl` as the array that `execv` takes. By then, `rest`
/// is past their closing null. The array is on the stack, since a child of `vfork` must not
/// allocate.
int with_words(const char* first, std::va_list& rest, const auto& start) {
  std::va_list counted;
  va_copy(counted, rest);
  std::size_t count = 1;
  for (const char* word = first; word != nullptr; word = va_arg(counted, char*)) ++count;
  va_end(counted);
  auto** words = static_cast<char**>(alloca(count * sizeof(char*)));
  words[0] = const_cast<char*>(first);
  for (std::size_t i = 1; i < count; ++i) words[i] = va_arg(rest, char*);
  return start(words);
}

}  // namespace benched::preload
