#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "benched/os/files.h"

/// Facts about this machine: its CPUs, its memory and the limits of its container.
namespace benched::os {

struct ContainerLimits {
  std::optional<double> cpus;
  std::optional<std::int64_t> memory_bytes;
};

struct Host {
  std::string cpu_model;
  std::int64_t cores = 0;
  std::string architecture;
  std::string system;
  std::string kernel;
  std::string distribution;
  std::int64_t memory_bytes = 0;
  /// Only those below what the hardware has.
  ContainerLimits limits;
};

Host describe_host();

/// The tightest limits on this process, from cgroups of either version. `root` holds proc and sys.
ContainerLimits container_limits(const fs::path& root);

/// From the text of /proc/cpuinfo.
std::string cpu_model(const std::string& cpuinfo);

/// The numbers of the CPUs that this process may run on: one of each core, and then the others.
std::vector<int> allowed_cpus();

/// How many of them it can keep busy within its container's quota. `root` holds proc and sys.
std::size_t usable_cpus(const fs::path& root = "/");

/// The bytes that new processes can have, within its container's limit.
std::int64_t free_memory();

/// Over the last minute.
double load_average();

/// Each is nothing where the kernel does not tell, as in most virtual machines.
struct CpuSettings {
  /// One that is not "performance", if any CPU has such a one.
  std::optional<std::string> governor;
  std::optional<bool> turbo;
  /// Whether CPUs share a physical core.
  std::optional<bool> smt;
  bool is_virtual = false;

  [[nodiscard]] bool scales_frequency() const { return governor && governor != "performance"; }
};

/// `root` holds proc and sys.
CpuSettings cpu_settings(const fs::path& root = "/");

}  // namespace benched::os
