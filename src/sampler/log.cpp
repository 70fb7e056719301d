#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <climits>
#include <csetjmp>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "sampler.h"

namespace benched::sampling {
namespace {

std::uint32_t program = 0;
unsigned long long logged_loads = 0;

[[gnu::tls_model("initial-exec")]] thread_local sigjmp_buf* escape = nullptr;
struct sigaction earlier_action;

/// Null once the log is full.
Record* add_record(std::size_t word_count) {
  const std::uint64_t size = sizeof(Record) + word_count * sizeof(std::uint64_t);
  const std::uint64_t offset = shared_log->used.fetch_add(size);
  if (offset + size > Log::capacity) return nullptr;
  Record* record = shared_log->record_at(offset);
  record->word_count = static_cast<std::uint32_t>(word_count);
  record->program = program;
  return record;
}

void log_module(const dl_phdr_info& file) {
  std::array<char, PATH_MAX + 1> path{};
  if (*file.dlpi_name == '\0') {
    if (readlink("/proc/self/exe", path.data(), PATH_MAX) < 0) return;
  } else if (*file.dlpi_name == '/' || realpath(file.dlpi_name, path.data()) == nullptr) {
    std::strncpy(path.data(), file.dlpi_name, PATH_MAX);
  }
  std::uint64_t start = UINT64_MAX;
  std::uint64_t end = 0;
  for (const ElfW(Phdr) & segment : std::span(file.dlpi_phdr, file.dlpi_phnum)) {
    if (segment.p_type != PT_LOAD) continue;
    start = std::min(start, file.dlpi_addr + segment.p_vaddr);
    end = std::max(end, file.dlpi_addr + segment.p_vaddr + segment.p_memsz);
  }
  const std::array range{file.dlpi_addr, start, end};
  const std::size_t length = std::strlen(path.data());
  Record* record = add_record(range.size() + length / sizeof(std::uint64_t) + 1);
  if (record == nullptr) return;
  std::memcpy(std::ranges::copy(range, record->words()).out, path.data(), length);
  record->kind = Kind::module;
}

struct Walk {
  Stack* stack;
  /// Whether the frames so far are the handler's own.
  bool is_skipping;
};

_Unwind_Reason_Code add_frame(_Unwind_Context* frame, void* state) {
  auto& [stack, is_skipping] = *static_cast<Walk*>(state);
  int is_interrupted = 0;
  const std::uint64_t address = _Unwind_GetIPInfo(frame, &is_interrupted);
  is_skipping = is_skipping && is_interrupted == 0;
  // An address to return to is that of the instruction after the call.
  if (!is_skipping && address != 0)
    stack->addresses[stack->depth++] = address - (is_interrupted != 0 ? 0 : 1);
  return stack->depth < stack->addresses.size() ? _URC_NO_REASON : _URC_END_OF_STACK;
}

void on_fault(int signal) {
  if (escape != nullptr) siglongjmp(*escape, 1);
  // The fault is the program's own, so let it happen as it would without this library.
  sigaction(signal, &earlier_action, nullptr);
  raise(signal);
}

}  // namespace

bool open_log() {
  const char* path = std::getenv(log_variable);
  const int file = path != nullptr ? open(path, O_RDWR | O_CLOEXEC) : -1;
  if (file < 0) return false;
  void* memory =
      mmap(nullptr, sizeof(Log) + Log::capacity, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  if (memory == MAP_FAILED) return false;
  shared_log = static_cast<Log*>(memory);
  program = shared_log->programs++;
  return true;
}

void log_modules() {
  unsigned long long loads = logged_loads;
  dl_iterate_phdr(
      [](dl_phdr_info* file, std::size_t /*size*/, void* count) {
        *static_cast<unsigned long long*>(count) = file->dlpi_adds;
        if (file->dlpi_adds != logged_loads) log_module(*file);
        return 0;
      },
      &loads);
  logged_loads = loads;
}

void guard_stacks() {
  struct sigaction action{};
  action.sa_handler = on_fault;
  action.sa_flags = SA_NODEFER | SA_ONSTACK;
  sigaction(SIGSEGV, &action, &earlier_action);
}

void take_stack(Stack& stack, bool is_in_handler) {
  // The walk may fault: while an exception is being caught, a stack is not what its unwind tables
  // say.
  sigjmp_buf here;
  Walk walk{&stack, is_in_handler};
  stack.depth = 0;
  if (sigsetjmp(here, 0) == 0) {
    escape = &here;
    _Unwind_Backtrace(add_frame, &walk);
  }
  escape = nullptr;
}

void log_sample(Kind kind, const preload::Loop& loop, Weight weight,
                std::span<const std::uint64_t> addresses) {
  Record* record = add_record(addresses.size());
  if (record == nullptr) return;
  record->benchmark = loop.benchmark;
  record->pass = loop.pass;
  record->running_seconds = static_cast<float>(weight.running);
  record->waiting_seconds = static_cast<float>(weight.waiting);
  std::ranges::copy(addresses, record->words());
  record->kind = kind;
}

}  // namespace benched::sampling
