#include "benched/setup/doctor.h"

#include "benched/base/error.h"
#include "benched/base/units.h"
#include "benched/checkout/cache_upkeep.h"
#include "benched/measure/conditions.h"
#include "benched/model/fingerprint.h"
#include "benched/project/discovery.h"
#include "benched/setup/noise_probe.h"

namespace benched {
namespace {

using Status = Check::Status;

Check judged(const std::string& name, const std::string& finding, bool is_poor,
             const std::string& advice) {
  return {name, is_poor ? Status::advice : Status::ok, finding, is_poor ? advice : ""};
}

Check untold(const std::string& name) {
  return {name, Status::unknown, "the kernel does not tell"};
}

Check switched(const std::string& name, std::optional<bool> is_on, const std::string& advice) {
  return is_on ? judged(name, *is_on ? "on" : "off", *is_on, advice) : untold(name);
}

std::vector<Check> check_build(const Config& config) {
  Toolchains toolchains;
  SilentSink silent;
  std::vector<fs::path> files;
  try {
    files = find_executables(config.benchmark_paths, silent);
    files = one_of_each_name(files, toolchains, silent);
  } catch (const Error& error) {
    if (!files.empty()) return {judged("build", "executables share a name", true, error.what())};
  }
  if (files.empty()) return {{"build", Status::unknown, "no benchmark executable is built"}};
  Strings slow;
  bool knows_flags = false;
  for (const fs::path& file : files) {
    const Executable facts = toolchains.describe(file);
    if (!facts.sanitizers.empty()) {
      slow.push_back(facts.name + " has sanitizers");
    } else if (is_optimized(facts) == false) {
      slow.push_back(facts.name + " is a debug build");
    }
    knows_flags = knows_flags || facts.flags;
  }
  if (!knows_flags && slow.empty())
    return {{"build", Status::unknown, "neither CMake nor debug information tells the flags"}};
  return {judged("build", slow.empty() ? "optimized" : join_some(slow, 3), !slow.empty(),
                 "Configure with -DCMAKE_BUILD_TYPE=Release, and without -fsanitize.")};
}

Check check_cache(const Config& config) {
  return {
      "cache", Status::ok,
      fmt::format("{} of {} in {}", format_quantity(size_of_folder(config.cache_dir), "B"),
                  format_quantity(config.cache_bytes, "B"), os::display_path(config.cache_dir))};
}

std::vector<Check> check_programs() {
  constexpr std::array<std::pair<const char*, const char*>, 7> uses{
      {{"git", "fetching, and pushing a history's branch"},
       {"cmake", "building other commits of a CMake project"},
       {"valgrind", "counting instructions"},
       {"objdump", "the disassembly in `explain`"},
       {"curl", "downloading an experiment's data"},
       {"rclone", "a history in an object store"},
       {"duckdb", "exporting Parquet"}}};
  std::vector<Check> checks;
  for (const auto& [program, use] : uses) {
    const auto found = os::find_program(program);
    checks.push_back(judged(program, found ? found->string() : "not on the PATH", !found,
                            fmt::format("Install {} for {}.", program, use)));
  }
  return checks;
}

}  // namespace

std::vector<Check> check_machine(const os::Host& host, const os::CpuSettings& cpu, double load) {
  const auto cores = static_cast<double>(host.cores);
  return {
      cpu.governor ? judged("governor", *cpu.governor, cpu.scales_frequency(),
                            "Fix the frequency: sudo cpupower frequency-set -g performance")
                   : untold("governor"),
      switched("turbo", cpu.turbo,
               "Turn turbo off, as it follows the temperature: write 1 to intel_pstate/no_turbo, "
               "or 0 to cpufreq/boost, in /sys/devices/system/cpu."),
      switched(
          "smt", cpu.smt,
          "Give each CPU a core of its own: write off to /sys/devices/system/cpu/smt/control."),
      judged("load", fmt::format("{:.1f} on {}", load, count_of(host.cores, "core")),
             load > std::max(0.5, cores / 4), "Let other work finish first."),
      judged("hardware", cpu.is_virtual ? "a virtual machine" : "no hypervisor", cpu.is_virtual,
             "Gate with `ab` and not `compare`: other guests change the speed from run to run."),
      judged(
          "cpu limit", host.limits.cpus ? fmt::format("{:g} CPUs", *host.limits.cpus) : "none",
          host.limits.cpus && *host.limits.cpus < 2,
          "Allow the container 2 CPUs or more, or a benchmark may be paused while it is timed.")};
}

Diagnosis diagnose(const Config& config, double budget_seconds, Sink& sink) {
  // The load is read before the measuring adds to it.
  Diagnosis diagnosis{
      .machine = describe_machine(config.machine),
      .budget_seconds = budget_seconds,
      .checks = check_machine(os::describe_host(), os::cpu_settings(), os::load_average())};
  for (const std::vector<Check>& more :
       {check_build(config), std::vector{check_cache(config)}, check_programs()})
    diagnosis.checks.insert(diagnosis.checks.end(), more.begin(), more.end());
  for (const NoiseSamples& samples : sample_noise(budget_seconds, sink))
    diagnosis.noise.push_back(sensitivity_of(samples));
  return diagnosis;
}

}  // namespace benched
