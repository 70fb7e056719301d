#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "benched/os/process.h"

/// The supervisor is benched executed afresh under another name. It forks each benchmark, because:
///
/// - Linux hands a parent's peak memory down to its child, so the parent has to be small.
/// - It adopts orphans, so it can end every descendant, even one that left its process group.
/// - It sees its channel close when benched is killed outright, and cleans up then too.
///
/// Requests arrive on its stdin, a socket, and each start is answered there with a Report.
namespace benched::os {

inline constexpr std::string_view supervisor_name = "benched-supervisor";

struct Report {
  std::int64_t wait_status = 0;
  std::int64_t peak_memory_bytes = 0;
  double wall_seconds = 0;
  double cpu_seconds = 0;
};

std::string encode_start(const Process& process);
std::string encode_stop();

/// The supervisor's `main`. A program that uses Launcher calls it when argv[0] is supervisor_name.
int supervise();

}  // namespace benched::os
