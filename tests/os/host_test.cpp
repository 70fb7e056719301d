#include "benched/os/host.h"

#include <map>

#include "benched/os/git.h"
#include "support/checks.h"

namespace benched::test {
namespace {

os::ContainerLimits limits_of(const std::map<std::string, std::string>& files) {
  const os::TemporaryFolder root;
  for (const auto& [name, text] : files) {
    os::create_folders((root.path() / name).parent_path());
    os::write_file(root.path() / name, text);
  }
  return os::container_limits(root.path());
}

}  // namespace

TEST_CASE("cgroup 2 limits are the tightest on the way up") {
  const auto limits = limits_of({{"proc/self/cgroup", "0::/ci/job\n"},
                                 {"sys/fs/cgroup/ci/job/cpu.max", "max 100000\n"},
                                 {"sys/fs/cgroup/ci/job/memory.max", "max\n"},
                                 {"sys/fs/cgroup/ci/job/cpuset.cpus.effective", "0-3,8\n"},
                                 {"sys/fs/cgroup/ci/cpu.max", "150000 100000\n"},
                                 {"sys/fs/cgroup/ci/memory.max", "1073741824\n"}});
  CHECK(limits.cpus == 1.5);
  CHECK(limits.memory_bytes == 1073741824);
}

TEST_CASE("a build gets no more jobs than the quota can keep busy") {
  const os::TemporaryFolder root;
  CHECK(os::usable_cpus(root.path()) == os::allowed_cpus().size());
  os::create_folders(root.path() / "proc/self");
  os::create_folders(root.path() / "sys/fs/cgroup");
  os::write_file(root.path() / "proc/self/cgroup", "0::/\n");
  os::write_file(root.path() / "sys/fs/cgroup/cpu.max", "50000 100000\n");
  CHECK(os::usable_cpus(root.path()) == 1);
}

TEST_CASE("cgroup 1 limits are found at the top of a container's mount") {
  const auto limits =
      limits_of({{"proc/self/cgroup", "4:memory:/docker/abc\n1:cpu,cpuacct:/docker/abc\n"},
                 {"sys/fs/cgroup/memory/memory.limit_in_bytes", "536870912\n"},
                 {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n"},
                 {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n"}});
  CHECK_FALSE(limits.cpus.has_value());
  CHECK(limits.memory_bytes == 536870912);
}

TEST_CASE("the CPU model is read on x86 and on Arm") {
  CHECK(os::cpu_model("cpu family\t: 6\nmodel name\t: Some  CPU @ 2GHz\n") == "Some CPU @ 2GHz");
  CHECK(os::cpu_model("CPU implementer\t: 0x41\nCPU part\t: 0xd0c\n") == "0x41 0xd0c");
}

TEST_CASE("a remote's credentials are removed") {
  CHECK(os::without_credentials("https://me:p@ss/w@host.invalid/a.git?token=1") ==
        "https://host.invalid/a.git");
  CHECK(os::without_credentials("git@host.invalid:a/b.git") == "host.invalid:a/b.git");
  CHECK(os::without_credentials("/srv/a@b.git") == "/srv/a@b.git");
}

TEST_CASE("publishing never replaces a file or leaves a temporary one") {
  const os::TemporaryFolder folder;
  os::publish_file(folder.path() / "run.json", "first");
  CHECK_FALSE(os::publish_file(folder.path() / "run.json", "second"));
  CHECK(os::read_file(folder.path() / "run.json") == "first");
  CHECK(std::distance(fs::directory_iterator(folder.path()), {}) == 1);
}

}  // namespace benched::test
