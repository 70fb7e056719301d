#include "benched/os/host.h"

#include <fmt/format.h>
#include <sched.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <cmath>
#include <cstdlib>
#include <set>

#include "benched/base/text.h"

namespace benched::os {
namespace {

std::string read_value(const fs::path& path) { return trim(read_or_empty(path)); }

/// The value on the first line of the form "KEY<separator>VALUE".
std::string field(const std::string& text, std::string_view key, char separator) {
  for (const std::string& line : split_lines(text)) {
    const std::size_t at = line.find(separator);
    if (at != std::string::npos && trim(line.substr(0, at)) == key) {
      return join(split_words(line.substr(at + 1)), " ");
    }
  }
  return {};
}

template <class Number>
void tighten(std::optional<Number>& limit, std::optional<Number> candidate) {
  if (candidate && *candidate > 0 && (!limit || *candidate < *limit)) limit = candidate;
}

std::optional<double> cpu_quota(const std::string& quota, const std::string& period) {
  const auto time = parse_number(quota);
  const auto interval = parse_number(period);
  if (!time || !interval || *interval <= 0) return std::nullopt;
  return *time / *interval;
}

/// Counts a list such as "0-3,8".
double cpus_in(const std::string& list) {
  double count = 0;
  for (const std::string& range : split(list, ',')) {
    const Strings ends = split(range, '-');
    count += parse_number(ends.back()).value_or(-1) - parse_number(ends.front()).value_or(0) + 1;
  }
  return count;
}

void apply_group(const fs::path& group, ContainerLimits& limits) {
  const Strings quota = split(read_value(group / "cpu.max"), ' ');
  tighten(limits.cpus, cpu_quota(quota.front(), quota.back()));
  tighten(limits.cpus, cpu_quota(read_value(group / "cpu.cfs_quota_us"),
                                 read_value(group / "cpu.cfs_period_us")));
  for (const char* name : {"cpuset.cpus.effective", "cpuset.effective_cpus"}) {
    tighten(limits.cpus, std::optional(cpus_in(read_value(group / name))));
  }
  for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
    tighten(limits.memory_bytes, parse_integer(read_value(group / name)));
  }
}

}  // namespace

ContainerLimits container_limits(const fs::path& root) {
  ContainerLimits limits;
  // "ID:CONTROLLERS:PATH", with no controllers in version 2.
  for (const std::string& line : split_lines(read_value(root / "proc/self/cgroup"))) {
    const Strings fields = split(line, ':');
    if (fields.size() < 3) continue;
    // A container sees its own group at the mount's top, so every level is tried.
    for (const fs::path& level : ancestors(line.substr(fields[0].size() + fields[1].size() + 2))) {
      apply_group(root / "sys/fs/cgroup" / fields[1] / level.relative_path(), limits);
    }
  }
  return limits;
}

std::string cpu_model(const std::string& cpuinfo) {
  for (const char* key : {"model name", "cpu", "uarch"}) {
    if (std::string model = field(cpuinfo, key, ':'); !model.empty()) return model;
  }
  // Arm gives only the numbers of the maker and the design.
  return trim(field(cpuinfo, "CPU implementer", ':') + " " + field(cpuinfo, "CPU part", ':'));
}

Host describe_host() {
  utsname system{};
  uname(&system);
  const std::string release = read_value("/etc/os-release");
  Host host{
      .cpu_model = cpu_model(read_value("/proc/cpuinfo")),
      .cores = sysconf(_SC_NPROCESSORS_ONLN),
      .architecture = system.machine,
      .system = system.sysname,
      .kernel = system.release,
      .distribution = trim(field(release, "ID", '=') + " " + field(release, "VERSION_ID", '=')),
      .memory_bytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE),
      .limits = container_limits("/"),
  };
  if (host.limits.cpus >= static_cast<double>(host.cores)) host.limits.cpus.reset();
  if (host.limits.memory_bytes >= host.memory_bytes) host.limits.memory_bytes.reset();
  return host;
}

std::vector<int> allowed_cpus() {
  cpu_set_t allowed;
  CPU_ZERO(&allowed);
  sched_getaffinity(0, sizeof allowed, &allowed);
  std::vector<int> cpus;
  std::vector<int> siblings;
  std::set<std::string> cores;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (!CPU_ISSET(cpu, &allowed)) continue;
    const std::string core =
        read_value(fmt::format("/sys/devices/system/cpu/cpu{}/topology/thread_siblings_list", cpu));
    (cores.insert(core).second ? cpus : siblings).push_back(cpu);
  }
  cpus.insert(cpus.end(), siblings.begin(), siblings.end());
  return cpus;
}

std::size_t usable_cpus(const fs::path& root) {
  const auto allowed = static_cast<double>(allowed_cpus().size());
  return static_cast<std::size_t>(
      std::min(allowed, std::ceil(container_limits(root).cpus.value_or(allowed))));
}

std::int64_t free_memory() {
  const Strings kibibytes = split_words(field(read_value("/proc/meminfo"), "MemAvailable", ':'));
  const auto available = kibibytes.empty() ? std::nullopt : parse_integer(kibibytes.front());
  return std::min(available ? *available * 1024 : describe_host().memory_bytes,
                  container_limits("/").memory_bytes.value_or(INT64_MAX));
}

double load_average() {
  double load = 0;
  getloadavg(&load, 1);
  return load;
}

CpuSettings cpu_settings(const fs::path& root) {
  const fs::path cpus = root / "sys/devices/system/cpu";
  CpuSettings settings;
  for (const std::string& name : visible_names(cpus)) {
    const std::string governor = read_value(cpus / name / "cpufreq/scaling_governor");
    if (!governor.empty() && !settings.scales_frequency()) settings.governor = governor;
  }
  if (const auto boost = parse_integer(read_value(cpus / "cpufreq/boost")))
    settings.turbo = *boost != 0;
  if (const auto off = parse_integer(read_value(cpus / "intel_pstate/no_turbo")))
    settings.turbo = *off == 0;
  if (const auto active = parse_integer(read_value(cpus / "smt/active")))
    settings.smt = *active != 0;
  settings.is_virtual =
      contains(split_words(field(read_value(root / "proc/cpuinfo"), "flags", ':')), "hypervisor");
  return settings;
}

}  // namespace benched::os
