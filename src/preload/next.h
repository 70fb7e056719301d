#pragma once

#include <dlfcn.h>

#include <cerrno>

/// What the libraries that benched preloads into programs have in common. They use only the C
/// library.
namespace benched::preload {

/// The function that a preloaded one stands in front of. `known` keeps the answer.
template <class Function>
Function* next(Function*& known, const char* name) {
  if (known == nullptr) known = reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
  return known;
}

void keeping_errno(const auto& action) {
  const int cause = errno;
  action();
  errno = cause;
}

}  // namespace benched::preload
