#pragma once

#include <sys/types.h>

#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "benched/os/files.h"

/// Samples the memory of a whole process tree, for experiments.
namespace benched::os {

/// In bytes. A page that several processes share counts once.
struct MemorySample {
  double seconds = 0;
  double total = 0;
  /// The rest is anonymous, which includes shared memory.
  double file_backed = 0;
  /// The container's charge.
  std::optional<double> cgroup_current;
  std::optional<double> cgroup_peak;
};

struct MemoryRecord {
  std::vector<MemorySample> samples;
  double peak = 0;
  /// Had all the pages been private whose sharing was never read.
  double possible_peak = 0;
  bool is_over_limit = false;
  /// How many samples were left out to keep the cost low.
  std::size_t skipped = 0;
};

/// This process's cgroup, where that is a container's and of version 2. `root` holds proc and sys.
std::optional<fs::path> container_cgroup(const fs::path& root = "/");

/// Follows the memory of all that descends from one process, on a thread of its own.
class MemorySampler {
 public:
  MemorySampler(pid_t ancestor, double interval, std::optional<double> limit,
                std::optional<fs::path> cgroup = container_cgroup());

  struct Status {
    double current = 0;
    double peak = 0;
    bool is_over_limit = false;
  };
  [[nodiscard]] Status status();
  MemoryRecord finish();

 private:
  void sample_until(const std::stop_token& stop, pid_t ancestor, double interval,
                    std::optional<double> limit, const std::optional<fs::path>& cgroup);

  std::mutex mutex_;
  std::condition_variable_any wakeup_;
  MemoryRecord record_;
  std::jthread thread_;
};

}  // namespace benched::os
