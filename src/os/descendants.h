#pragma once

#include <optional>

#include "benched/os/memory_ledger.h"

namespace benched::os {

/// Reads the counters of all that descends from a process that adopts orphans.
class Descendants {
 public:
  explicit Descendants(pid_t ancestor) : ancestor_(ancestor) {}

  const ProcessTree& read();

 private:
  void find_members();
  bool descends(pid_t process);

  pid_t ancestor_;
  std::map<pid_t, bool> verdicts_;
  std::map<pid_t, std::int64_t> resident_pages_;
  ProcessTree tree_;
};

/// 0 for a process that is gone.
pid_t parent_of(pid_t process);
/// Also where its parent has not noticed yet.
bool has_ended(pid_t process);

/// Makes the kernel walk the process's page tables. Nothing when it is gone, or not ours to read.
std::optional<MemoryParts> proportional_memory(pid_t process);

}  // namespace benched::os
