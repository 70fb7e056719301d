#include "benched/os/tree_memory.h"

#include "benched/os/memory_ledger.h"
#include "benched/os/process.h"
#include "support/catch.h"

namespace benched::os {

TEST_CASE("between readings, private memory adds up and what a fork inherits does not") {
  MemoryLedger ledger;
  ledger.follow({{1, {.resident = {100}}},
                 {2, {.is_fork = true, .resident = {100}}},
                 {3, {.resident = {30}}}});
  CHECK(ledger.estimate().total() == 130);
  ledger.follow({{1, {.resident = {100}}}, {2, {.is_fork = true, .resident = {150}}}});
  CHECK(ledger.estimate().total() == 150);
  ledger.correct(1, {50});
  ledger.correct(2, {100});
  CHECK(ledger.estimate().total() == 150);
  // Once the fork executes a program, the parent has its pages to itself again.
  ledger.follow({{1, {.resident = {100}}}, {2, {.resident = {5}}}});
  CHECK(ledger.estimate().total() == 100);
}

TEST_CASE("pages that may be shared count once until a reading tells") {
  for (const MemoryParts& each : {MemoryParts{.shared = 80}, MemoryParts{.file = 80}}) {
    MemoryLedger ledger;
    ledger.follow({{1, {.resident = each}}, {2, {.resident = each}}});
    CHECK(ledger.estimate() == each);
    ledger.correct(1, each);
    ledger.correct(2, each);
    CHECK(ledger.estimate().total() == 160);
    ledger.follow({{1, {}}, {2, {.resident = each}}});
    CHECK(ledger.estimate() == each);
  }
}

TEST_CASE("only a container's own cgroup of version 2 is read") {
  const TemporaryFolder root;
  const fs::path top = root.path() / "sys/fs/cgroup";
  create_folders(top / "job");
  create_folders(root.path() / "proc/self");
  write_file(root.path() / "proc/self/cgroup", "1:memory:/other\n0::/job\n");
  write_file(top / "job/memory.current", "1\n");
  CHECK_FALSE(container_cgroup(root.path()));
  write_file(root.path() / ".dockerenv", "");
  CHECK(container_cgroup(root.path()) == top / "job");
  write_file(top / "memory.current", "1\n");
  CHECK(container_cgroup(root.path()) == top);
}

TEST_CASE("each sample has the cgroup's charge") {
  const TemporaryFolder cgroup;
  write_file(cgroup.path() / "memory.current", "4096\n");
  write_file(cgroup.path() / "memory.peak", "8192\n");
  Launcher launcher;
  MemorySampler sampler(launcher.supervisor(), 0.01, std::nullopt, cgroup.path());
  // More than a process has before its program is loaded, when it has no page of a file.
  constexpr double loaded_bytes = 16e6;
  launcher.run({.arguments = {"/bin/sh", "-c", "dd if=/dev/zero bs=32M | sleep 99"}}, [&] {
    return sampler.status().current > loaded_bytes ? Pulse::give_up : Pulse::waiting;
  });
  const MemorySample sample = std::ranges::max(sampler.finish().samples, {}, &MemorySample::total);
  CHECK(sample.cgroup_current == 4096);
  CHECK(sample.cgroup_peak == 8192);
  CHECK(sample.file_backed > 0);
  CHECK(sample.file_backed < sample.total);
}

}  // namespace benched::os
