#include "descendants.h"

#include <fmt/format.h>

#include "benched/base/text.h"
#include "benched/os/files.h"

namespace benched::os {
namespace {

constexpr std::int64_t forked_without_exec = 0x40;

std::string read_about(pid_t process, const char* name) {
  return read_or_empty(fmt::format("/proc/{}/{}", process, name));
}

struct Stat {
  pid_t parent = 0;
  bool is_fork = false;
  std::int64_t faults = 0;
  std::int64_t resident_pages = 0;
  bool is_alive = false;
};

/// All zero for a process that is gone.
Stat stat_of(pid_t process) {
  // "PID (NAME) STATE PARENT ...", where NAME may hold anything.
  const std::string line = read_about(process, "stat");
  const Strings fields = split(line.substr(line.rfind(')') + 1), ' ');
  if (fields.size() < 23) return {};
  const auto number = [&](std::size_t index) { return parse_integer(fields[index]).value_or(0); };
  return {static_cast<pid_t>(number(2)), (number(7) & forked_without_exec) != 0,
          number(8) + number(10), number(22), fields[1] != "Z"};
}

/// From lines such as "RssAnon:  12 kB".
std::optional<MemoryParts> parts_in(const std::string& text, const std::string& prefix) {
  const auto bytes = [&](const char* part) -> std::optional<double> {
    const std::string label = "\n" + prefix + part;
    const std::size_t at = text.find(label);
    if (at == std::string::npos) return std::nullopt;
    return 1024 * static_cast<double>(std::stoll(text.substr(at + label.size(), 32)));
  };
  const auto anonymous = bytes("Anon:");
  if (!anonymous) return std::nullopt;
  return MemoryParts{*anonymous, bytes("Shmem:").value_or(0), bytes("File:").value_or(0)};
}

}  // namespace

const ProcessTree& Descendants::read() {
  find_members();
  ProcessTree tree;
  std::map<pid_t, std::int64_t> pages;
  for (const auto& [process, is_member] : verdicts_) {
    const Stat stat = is_member ? stat_of(process) : Stat{};
    if (stat.parent == 0) continue;
    const ProcessCounters& before = tree_[process];
    const bool stood_still =
        stat.faults == before.faults && stat.resident_pages == resident_pages_[process];
    const auto resident =
        stood_still ? before.resident : parts_in(read_about(process, "status"), "Rss");
    tree[process] = {stat.is_fork, stat.faults, resident.value_or(MemoryParts{})};
    pages[process] = stat.resident_pages;
  }
  resident_pages_ = std::move(pages);
  return tree_ = std::move(tree);
}

void Descendants::find_members() {
  std::map<pid_t, bool> present;
  for (const std::string& name : visible_names("/proc")) {
    const auto process = static_cast<pid_t>(parse_integer(name).value_or(0));
    if (process != 0 && process != ancestor_) present[process] = descends(process);
  }
  verdicts_ = std::move(present);
}

/// The ancestor adopts orphans, so the answer never changes.
bool Descendants::descends(pid_t process) {
  if (process == ancestor_ || process <= 1) return process == ancestor_;
  if (const auto known = verdicts_.find(process); known != verdicts_.end()) return known->second;
  if (descends(parent_of(process))) return verdicts_[process] = true;
  // Its parent may have ended between the two readings.
  return verdicts_[process] = descends(parent_of(process));
}

pid_t parent_of(pid_t process) { return stat_of(process).parent; }

bool has_ended(pid_t process) { return !stat_of(process).is_alive; }

std::optional<MemoryParts> proportional_memory(pid_t process) {
  return parts_in(read_about(process, "smaps_rollup"), "Pss_");
}

}  // namespace benched::os
