// Counts allocations, and serves those of a benchmark program from a heap of its own.
//
// What a call to the C library's allocator costs, and how its blocks are aligned, depends on all
// that the process did before. Here neither does, so a benchmark's counts are the same in any
// suite.
//
// Small blocks are cut in order from *slabs*, and reused through a free list for each size. After
// each pass, `renew_heap` empties the lists and starts a new *generation* of slabs, so every pass
// starts from the same state. Blocks from older generations stay valid but are never reused, and
// their slab is unmapped once all are freed.
//
// This assumes that every block that reaches `free` came from here. So the heap is used only if the
// program would otherwise use the C library's allocator, which is decided once, at the first call.
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "probe.h"

namespace benched::probe {
namespace {

/// The smallest page size of any kernel. A kernel with larger pages rounds each mapping up itself.
constexpr std::size_t page = 4096;
constexpr std::size_t slab_size = std::size_t{1} << 20;
/// The rest of a slab is slack, so that each variation can start at another page.
constexpr std::size_t usable_size = slab_size - 24 * page;
/// Larger blocks are mapped one by one, as the C library does.
constexpr std::size_t largest_in_slab = std::size_t{128} << 10;
/// Up to this size, capacities go in steps of 16 bytes. Above it, they double.
constexpr std::size_t largest_fine = 512;
/// The string functions take the same steps on all blocks that are aligned to this.
constexpr std::size_t wide_alignment = 128;

/// In front of each block.
struct Header {
  std::size_t capacity;
  /// For a block with a mapping of its own, how far into that it is. Otherwise 0.
  std::size_t offset;
};

/// At the start of each slab.
struct Slab {
  Slab* previous;
  std::size_t blocks_in_use;
  std::size_t generation;
};

/// Whose allocator serves the program: the probe's, a shared library's, or one that is linked in.
enum class Owner { undecided, deciding, probe, library, program };

Owner owner = Owner::undecided;
volatile bool was_asked_to_free = false;
/// Looked up before the first allocation, since `dlsym` frees the message of its last failure.
decltype(free)* real_free = nullptr;
std::atomic_flag is_locked;
std::size_t generation = 0;
Slab* newest_slab = nullptr;
std::uintptr_t unused = 0;
std::uintptr_t unused_end = 0;
std::array<void*, 64> freed{};

class Lock {
 public:
  Lock() {
    while (is_locked.test_and_set(std::memory_order_acquire)) sched_yield();
  }
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
  ~Lock() { is_locked.clear(std::memory_order_release); }
};

std::uintptr_t round_up(std::uintptr_t number, std::size_t step) {
  return (number + step - 1) & ~(step - 1);
}
std::uintptr_t address_of(const void* block) { return reinterpret_cast<std::uintptr_t>(block); }
template <class Type>
Type* at(std::uintptr_t address) {
  return reinterpret_cast<Type*>(address);  // NOLINT(performance-no-int-to-ptr)
}
Header& header_of(void* block) { return static_cast<Header*>(block)[-1]; }
Slab& slab_of(void* block) { return *at<Slab>(address_of(block) & ~(slab_size - 1)); }
void*& freed_of(std::size_t capacity) {
  return freed[capacity <= largest_fine ? capacity / 16 : 32 + std::countr_zero(capacity)];
}

/// Maps `size` bytes, and returns their address, or 0 when there is no memory.
std::uintptr_t map(std::size_t size) {
  const void* start =
      mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return start == MAP_FAILED ? 0 : address_of(start);
}

[[gnu::noinline]] void* map_block(std::size_t size, std::size_t alignment) {
  const std::size_t length = round_up(size + alignment, page);
  const std::uintptr_t start = length > size ? map(length) : 0;
  if (start == 0) {
    errno = ENOMEM;
    return nullptr;
  }
  const std::size_t offset = round_up(start + sizeof(Header), alignment) - start;
  header_of(at<void>(start + offset)) = {length - offset, offset};
  return at<void>(start + offset);
}

/// Grows a mapped block without copying it, as the C library does.
void* remap_block(void* block, std::size_t size) {
  const auto [capacity, offset] = header_of(block);
  const std::size_t length = round_up(offset + size, page);
  const void* start = length < size ? MAP_FAILED
                                    : mremap(at<void>(address_of(block) - offset),
                                             offset + capacity, length, MREMAP_MAYMOVE);
  if (start == MAP_FAILED) return nullptr;
  block = at<void>(address_of(start) + offset);
  header_of(block).capacity = length - offset;
  return block;
}

/// Its instructions are not counted, since which allocation needs a new slab is a matter of chance.
[[gnu::noinline]] bool add_slab() {
  if (is_counting) toggle_counting();
  const std::uintptr_t start = map(2 * slab_size);
  if (start != 0) {
    const std::uintptr_t slab = round_up(start, slab_size);
    if (slab > start) munmap(at<void>(start), slab - start);
    munmap(at<void>(slab + slab_size), start + slab_size - slab);
    *at<Slab>(slab) = {newest_slab, 0, generation};
    newest_slab = at<Slab>(slab);
    unused = slab + variation() * 3 * page + round_up(sizeof(Slab), 16);
    unused_end = unused + usable_size;
  }
  if (is_counting) toggle_counting();
  return start != 0;
}

void* take_block(std::size_t size, std::size_t alignment = 0) {
  if (size > largest_in_slab || alignment > page)
    return map_block(size, std::max(alignment, wide_alignment));
  const std::size_t capacity =
      size <= largest_fine ? round_up(size + (size == 0 ? 1 : 0), 16) : std::bit_ceil(size);
  const std::size_t step = std::max(alignment, capacity < wide_alignment ? 16 : wide_alignment);
  const Lock lock;
  void*& first = freed_of(capacity);
  void* block = first;
  if (block != nullptr && (address_of(block) & (step - 1)) == 0) {
    first = *static_cast<void**>(block);
  } else {
    const auto start = [&] { return round_up(unused + sizeof(Header), step); };
    if (start() + capacity > unused_end && !add_slab()) return nullptr;
    block = at<void>(start());
    header_of(block) = {capacity, 0};
    unused = address_of(block) + capacity;
  }
  ++slab_of(block).blocks_in_use;
  return block;
}

void return_block(void* block) {
  const auto [capacity, offset] = header_of(block);
  if (offset != 0) {
    munmap(at<void>(address_of(block) - offset), offset + capacity);
    return;
  }
  const Lock lock;
  Slab& slab = slab_of(block);
  --slab.blocks_in_use;
  if (slab.generation == generation) {
    *static_cast<void**>(block) = freed_of(capacity);
    freed_of(capacity) = block;
  } else if (slab.blocks_in_use == 0) {
    munmap(&slab, slab_size);
  }
}

[[gnu::noinline]] void decide_owner() {
  owner = Owner::deciding;
  // Call the `free` that the program uses. If that does not reach the probe's, the program has its
  // own allocator linked in. An allocator in a shared library comes after the probe.
  reinterpret_cast<decltype(&free)>(dlsym(RTLD_DEFAULT, "free"))(nullptr);
  // tcmalloc and mimalloc define the C library's private names too, but not `gnu_get_libc_version`.
  const bool is_c_library = file_of(reinterpret_cast<void*>(next(real_free, "free"))) ==
                            file_of(dlsym(RTLD_NEXT, "gnu_get_libc_version"));
  const bool is_benchmark = !is_whole_process_counted() && ask(Request::is_valgrind) != 0;
  owner = is_c_library && is_benchmark ? Owner::probe : Owner::library;
  if (!was_asked_to_free) owner = Owner::program;
}

[[gnu::always_inline]] inline bool is_own_heap() {
  if (owner == Owner::undecided) decide_owner();
  return owner == Owner::probe;
}

}  // namespace

bool sees_malloc() { return is_own_heap() || owner == Owner::library; }

void renew_heap() {
  const Lock lock;
  while (newest_slab != nullptr) {
    Slab* slab = newest_slab;
    newest_slab = slab->previous;
    if (slab->blocks_in_use == 0) munmap(slab, slab_size);
  }
  ++generation;
  unused = unused_end = 0;
  freed = {};
}

}  // namespace benched::probe

using namespace benched::probe;

#pragma GCC visibility push(default)
extern "C" {

void* malloc(std::size_t size) noexcept {
  static decltype(malloc)* real = nullptr;
  has_called_malloc = true;
  count(size);
  return is_own_heap() ? take_block(size) : next(real, "malloc")(size);
}

void free(void* block) noexcept {
  if (block == nullptr) {
    was_asked_to_free = true;
    return;
  }
  is_own_heap() ? return_block(block) : real_free(block);
}

void* calloc(std::size_t number, std::size_t each) noexcept {
  static decltype(calloc)* real = nullptr;
  std::size_t size = 0;
  // Before glibc 2.34, `dlsym` calls `calloc`, and copes if that fails.
  if (owner == Owner::deciding || __builtin_mul_overflow(number, each, &size)) {
    errno = ENOMEM;
    return nullptr;
  }
  count(size);
  if (!is_own_heap()) return next(real, "calloc")(number, each);
  void* block = take_block(size);
  if (block != nullptr && header_of(block).offset == 0) std::memset(block, 0, size);
  return block;
}

void* realloc(void* block, std::size_t size) noexcept {
  static decltype(realloc)* real = nullptr;
  count(size);
  if (!is_own_heap()) return next(real, "realloc")(block, size);
  if (block == nullptr) return take_block(size);
  if (size <= header_of(block).capacity) return block;
  if (header_of(block).offset != 0) return remap_block(block, size);
  void* larger = take_block(size);
  if (larger == nullptr) return nullptr;
  std::memcpy(larger, block, header_of(block).capacity);
  return_block(block);
  return larger;
}

void* memalign(std::size_t alignment, std::size_t size) noexcept {
  static decltype(memalign)* real = nullptr;
  count(size);
  return is_own_heap() ? take_block(size, std::bit_ceil(alignment))
                       : next(real, "memalign")(alignment, size);
}

void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
  return memalign(alignment, size);
}

void* valloc(std::size_t size) noexcept { return memalign(getpagesize(), size); }
void* pvalloc(std::size_t size) noexcept { return valloc(round_up(size, getpagesize())); }

int posix_memalign(void** block, std::size_t alignment, std::size_t size) noexcept {
  if (!std::has_single_bit(alignment) || alignment < sizeof(void*)) return EINVAL;
  *block = memalign(alignment, size);
  return *block != nullptr ? 0 : ENOMEM;
}

std::size_t malloc_usable_size(void* block) noexcept {
  static decltype(malloc_usable_size)* real = nullptr;
  if (!is_own_heap()) return next(real, "malloc_usable_size")(block);
  return block != nullptr ? header_of(block).capacity : 0;
}
}
#pragma GCC visibility pop
