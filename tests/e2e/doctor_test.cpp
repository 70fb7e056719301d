#include "benched/setup/doctor.h"

#include <random>

#include "benched/analysis/rounds.h"
#include "support/project.h"

namespace benched::test {
namespace {

auto noisy_rounds(std::mt19937& random, int count, double deviation, double slowdown = 0) {
  std::lognormal_distribution<double> noise(0, deviation);
  NoiseSamples::Rounds rounds(count);
  for (auto& round : rounds) round = {noise(random), noise(random) * (1 + slowdown)};
  return rounds;
}

std::string statuses(const std::map<std::string, std::string>& files, double load,
                     std::optional<double> cpus) {
  const Project root;
  for (const auto& [name, text] : files)
    root.write(name.starts_with("proc") ? name : "sys/devices/system/cpu/" + name, text + "\n");
  Strings parts;
  for (const Check& check :
       check_machine({.cores = 8, .limits = {cpus}}, os::cpu_settings(root.path()), load)) {
    parts.push_back(check.name + " " + name_of(check.status));
    CHECK(check.advice.empty() == (check.status != Check::Status::advice));
  }
  return join(parts, ", ");
}

}  // namespace

TEST_CASE("the regression that doctor calls detectable is found about 9 times in 10") {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test is to repeat
  const double deviation = GENERATE(0.01, 0.05);
  constexpr int trials = 200;
  int found = 0;
  for (int trial = 0; trial < trials; ++trial) {
    const double size =
        sensitivity_of({"", noisy_rounds(random, 60, deviation)}).detectable.value_or(0);
    std::vector<double> differences;
    for (const auto& [base, head] : noisy_rounds(random, 60, deviation, size))
      differences.push_back(std::log(head / base));
    found += stats::paired_shift(differences, risks_of_row({}, {}, 20)).low > 0 ? 1 : 0;
  }
  CHECK(found > 0.8 * trials);
  CHECK(found < 0.97 * trials);
}

TEST_CASE("a machine that slows down half way has drifted, and too few rounds detect nothing") {
  const Sensitivity result = sensitivity_of({"", {{1, 1}, {1, 1}, {1.25, 1.25}, {1.25, 1.25}}});
  CHECK(result.drift == near(0.25));
  CHECK_FALSE(result.detectable.has_value());
}

TEST_CASE("doctor reads the governor, turbo and SMT as the kernel's drivers show them") {
  CHECK(statuses({}, 0, {}) ==
        "governor unknown, turbo unknown, smt unknown, load ok, hardware ok, cpu limit ok");
  CHECK(statuses({{"cpu0/cpufreq/scaling_governor", "performance"},
                  {"intel_pstate/no_turbo", "1"},
                  {"smt/active", "0"}},
                 1, 4) == "governor ok, turbo ok, smt ok, load ok, hardware ok, cpu limit ok");
  CHECK(
      statuses({{"cpu0/cpufreq/scaling_governor", "performance"},
                {"cpu1/cpufreq/scaling_governor", "powersave"},
                {"cpu2/cpufreq/scaling_governor", "performance"},
                {"cpufreq/boost", "1"},
                {"smt/active", "1"},
                {"proc/cpuinfo", "flags\t: sse2 hypervisor"}},
               5, 0.5) ==
      "governor advice, turbo advice, smt advice, load advice, hardware advice, cpu limit advice");
}

TEST_CASE("doctor measures without a project, and names the programs that are missing") {
  Project project;
  project.variables["PATH"] = fs::path(BENCHED_PROGRAM).parent_path();
  const Json found = project.json("doctor --budget 1ms");
  CHECK(found["noise"].size() == 2);
  CHECK(found["detectable"].is_null());
  const std::string text = project.benched("doctor --budget 1ms").out;
  CHECK_THAT(text, has("too few rounds") && has("Install git for") &&
                       has("no benchmark executable is built"));
  CHECK_FALSE(os::exists(project.path(".benched")));
}

}  // namespace benched::test
