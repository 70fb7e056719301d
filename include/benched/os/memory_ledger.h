#pragma once

#include <sys/types.h>

#include <cstdint>
#include <map>

/// Estimates a process tree's memory between two exact readings, which are slow.
namespace benched::os {

/// In bytes.
struct MemoryParts {
  double anonymous = 0;
  double shared = 0;
  double file = 0;

  [[nodiscard]] double total() const { return anonymous + shared + file; }
  bool operator==(const MemoryParts&) const = default;
};

/// What the kernel tells of a process at almost no cost.
struct ProcessCounters {
  /// It has not executed a program since its fork, so it may have its parent's pages.
  bool is_fork = false;
  std::int64_t faults = 0;
  MemoryParts resident;

  bool operator==(const ProcessCounters&) const = default;
};
using ProcessTree = std::map<pid_t, ProcessCounters>;

/// Carries a tree's proportional set size (PSS) forward from its last reading, by the counters.
/// Where they cannot tell whether a page is shared it errs low, so it never invents a peak.
class MemoryLedger {
 public:
  /// Forgets the processes that have ended.
  void follow(const ProcessTree& tree);
  /// For a process of the tree that was last followed.
  void correct(pid_t process, const MemoryParts& proportional);
  [[nodiscard]] MemoryParts estimate() const;

 private:
  struct Entry {
    ProcessCounters now;
    MemoryParts proportional;
    /// When it had that share.
    MemoryParts resident;
  };
  std::map<pid_t, Entry> entries_;
};

}  // namespace benched::os
