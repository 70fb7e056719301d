#include "complexity_fits.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "benched/measure/instrument.h"
#include "benched/model/metric.h"
#include "benched/os/binary.h"
#include "benched/os/interrupt.h"

namespace benched {
namespace {

/// A fit spans orders of magnitude, so it needs far less precision than a comparison does.
constexpr double share_of_min_time = 0.1;

struct Member {
  std::string raw_name;
  Measurement* measurement;
  double seconds;
};
using Family = std::vector<Member>;

/// False only where the contents prove that no benchmark asks for a fit.
bool may_fit_complexity(const fs::path& file) {
  const auto binary = os::Binary::open(file);
  if (!binary) return true;
  const auto imported = binary->imported_symbols();
  return !os::has_symbol(imported, "RegisterBenchmarkInternal") ||
         os::has_symbol(imported, "9Benchmark10Complexity");
}

/// The families with two or more usable members and no fit yet, each with its fastest member first.
std::vector<Family> unfitted_families(Target& target) {
  std::map<std::string, Family> by_registration;
  for (NamedBenchmarks& named : target.names) {
    std::optional<Measurement>& only = named.benchmarks.front();
    if (named.benchmarks.size() != 1 || !only || !only->ok() || only->complexity) continue;
    by_registration[registration_of(*only)].push_back(
        {named.raw_name, &*only, read_metric(*only, Metric{}).value_or(Reading{}).value});
  }
  for (NamedBenchmarks& named : target.in_other_shards) {
    std::optional<Measurement>& only = named.benchmarks.front();
    if (named.benchmarks.size() != 1 || !only) continue;
    const auto family = by_registration.find(registration_of(*only));
    if (family != by_registration.end())
      family->second.push_back({named.raw_name, &*only, INFINITY});
  }
  std::vector<Family> families;
  for (auto& [key, family] : by_registration) {
    std::ranges::stable_sort(family, {}, &Member::seconds);
    if (family.size() > 1) families.push_back(std::move(family));
  }
  return families;
}

/// By name, for as many of `names` as the library fitted.
std::map<std::string, Complexity> run_for_fits(Executor& executor, const Target& target,
                                               Strings names, const std::string& min_time,
                                               Sink& sink) {
  std::map<std::string, Complexity> fits;
  while (!names.empty() && os::interrupt_signal() == 0) {
    // An even count keeps the two members that probe a family together.
    const std::size_t count = std::max<std::size_t>(names_per_filter(names) / 2 * 2, 2);
    const auto end = count + 1 >= names.size() ? names.end()
                                               : names.begin() + static_cast<std::ptrdiff_t>(count);
    Job job =
        target.harness->job(target, {{names.begin(), end}, min_time, executor.output_file()}, sink);
    Strings& arguments = job.process.arguments;
    // The flag is removed and not set to 0, since releases before 1.6.2 reject it.
    std::erase_if(arguments, [](const std::string& one) {
      return one.starts_with("--benchmark_min_warmup_time");
    });
    job.process.variables.erase("BENCHMARK_MIN_WARMUP_TIME");
    arguments.emplace_back("--benchmark_repetitions=1");
    for (const Measurement& result : executor.run(job, Clock()).output.measurements) {
      if (result.complexity) fits[result.name] = *result.complexity;
    }
    names.erase(names.begin(), end);
  }
  return fits;
}

}  // namespace

void fit_complexity(Executor& executor, Target& target, const std::string& min_time, Sink& sink) {
  if (target.facts.isolation != Isolation::benchmark || !may_fit_complexity(target.file)) return;
  const std::vector<Family> families = unfitted_families(target);
  Strings probes;
  for (const Family& family : families) {
    probes.insert(probes.end(), {family[0].raw_name, family[1].raw_name});
  }
  const auto wanted = run_for_fits(executor, target, probes, "0", sink);
  const auto seconds = parse_number(min_time);
  for (const Family& family : families) {
    if (!wanted.contains(family[0].measurement->name)) continue;
    Strings names;
    for (const Member& member : family) names.push_back(member.raw_name);
    const auto fits =
        run_for_fits(executor, target, names,
                     seconds ? fmt::format("{}", *seconds * share_of_min_time) : min_time, sink);
    for (const Member& member : family) {
      const auto fit = fits.find(member.measurement->name);
      if (fit != fits.end()) member.measurement->complexity = fit->second;
    }
    if (fits.empty()) {
      sink.warn(fmt::format("{} has no complexity fit: its members fail when they share a process",
                            family[0].measurement->family));
    }
  }
}

}  // namespace benched
