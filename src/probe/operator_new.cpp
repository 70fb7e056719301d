// Counts allocations by an `operator new` that does not go through malloc, as those of tcmalloc,
// mimalloc and jemalloc do not.
#include <malloc.h>

#include <cstdlib>

#include "probe.h"

namespace benched::probe {
namespace {

/// After the size, some forms have an alignment, `std::nothrow` or both.
using New = void*(std::size_t size, std::size_t second, std::size_t third);

struct RealNew {
  New* function = nullptr;
  bool needs_counting = false;
};

bool is_hidden = false;
volatile bool has_called_new = false;

/// Whether the plain `operator new` that `scope` finds calls the probe's `malloc`.
bool goes_through_malloc(void* scope) {
  const Allocations before = allocations;
  has_called_malloc = false;
  void* block = reinterpret_cast<New*>(dlsym(scope, "_Znwm"))(1, 0, 0);
  const bool has_reached = has_called_malloc;
  if (auto* release = reinterpret_cast<void (*)(void*)>(dlsym(scope, "_ZdlPv"))) release(block);
  allocations = before;
  return has_reached;
}

/// Stand-ins for a C program, in which the C++ library may be visible to only one loaded module.
void* plain_new(std::size_t size, std::size_t /*second*/, std::size_t /*third*/) {
  return std::malloc(size);
}
void* plain_aligned_new(std::size_t size, std::size_t alignment, std::size_t /*third*/) {
  return memalign(alignment, size);
}

[[gnu::noinline]] RealNew find_real(const char* name, New* plain) {
  void* real = dlsym(RTLD_NEXT, name);
  if (real == nullptr) return {plain};
  // The C++ library's other forms of `new` call the plain one, so they must not be counted again.
  return {reinterpret_cast<New*>(real),
          file_of(real) == file_of(dlsym(RTLD_NEXT, "_Znwm")) && !goes_through_malloc(RTLD_NEXT)};
}

}  // namespace

void inspect_operator_new() {
  // A program's own `operator new` comes before the probe's, and may hide its allocations.
  has_called_new = false;
  is_hidden = !goes_through_malloc(RTLD_DEFAULT) && !has_called_new;
  // In a C program those lookups fail. Clear the error, so that the program does not find it.
  dlerror();
}

bool sees_allocations() { return sees_malloc() && !is_hidden; }

}  // namespace benched::probe

using namespace benched::probe;

#define OPERATOR_NEW(name, plain)                                                           \
  void* hook##name(std::size_t size, std::size_t second, std::size_t third) __asm__(#name); \
  void* hook##name(std::size_t size, std::size_t second, std::size_t third) {               \
    static RealNew real;                                                                    \
    if (real.function == nullptr) real = find_real(#name, plain);                           \
    has_called_new = true;                                                                  \
    if (real.needs_counting) count(size);                                                   \
    return real.function(size, second, third);                                              \
  }

#pragma GCC visibility push(default)
extern "C" {
OPERATOR_NEW(_Znwm, plain_new)
OPERATOR_NEW(_Znam, plain_new)
OPERATOR_NEW(_ZnwmRKSt9nothrow_t, plain_new)
OPERATOR_NEW(_ZnamRKSt9nothrow_t, plain_new)
OPERATOR_NEW(_ZnwmSt11align_val_t, plain_aligned_new)
OPERATOR_NEW(_ZnamSt11align_val_t, plain_aligned_new)
OPERATOR_NEW(_ZnwmSt11align_val_tRKSt9nothrow_t, plain_aligned_new)
OPERATOR_NEW(_ZnamSt11align_val_tRKSt9nothrow_t, plain_aligned_new)
}
#pragma GCC visibility pop
