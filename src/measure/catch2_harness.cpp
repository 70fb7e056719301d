#include "benched/base/unicode.h"
#include "benched/formats/catch2.h"
#include "benched/measure/collector.h"
#include "benched/measure/harness.h"
#include "benched/measure/instrument.h"
#include "benched/model/metric.h"
#include "benched/os/files.h"

namespace benched {
namespace {

constexpr double catch2_listing_seconds = 120;
/// Each Catch2 process spends a second or two calibrating its clock, so measuring for less than
/// this would save nothing.
constexpr double least_seconds = 0.05;
/// Catch2 repeats a fast benchmark for about this long in each of its samples.
constexpr double shortest_sample = 3e-5;
constexpr double most_samples = 10000;

std::string spec_of(const Strings& names) {
  Strings escaped;
  for (const std::string& name : names) {
    std::string& spec = escaped.emplace_back();
    for (const char letter : name) {
      if (contains(std::string_view("\\,[]\"~-#:"), letter)) spec += '\\';
      spec += letter;
    }
  }
  return join(escaped, ",");
}

bool is_version_2(const Target& target) { return target.facts.harness.starts_with("Catch2 2."); }

void add_unless_given(Strings& arguments, const Strings& option) {
  if (std::ranges::none_of(arguments,
                           [&](const std::string& word) { return word.starts_with(option[0]); }))
    arguments.insert(arguments.end(), option.begin(), option.end());
}

std::string source_of(const TestCase& test_case, const Target& target) {
  for (const fs::path& folder : os::ancestors(target.file.parent_path())) {
    if (const auto text = os::try_read_file(folder / test_case.source_file)) return *text;
  }
  return os::read_or_empty(target.process.working_directory / test_case.source_file);
}

void read_report(JobResult& result, const fs::path& file, const std::string& executable) {
  try {
    result.output.measurements = read_catch2(os::read_file(file)).measurements;
  } catch (const Error& error) {
    result.unreadable = error.what();
  }
  std::map<std::string, int> seen;
  for (Measurement& one : result.output.measurements) {
    if (const int count = ++seen[one.id]; count > 1) one.id += fmt::format("#{}", count);
    one.executable = executable;
    if (!one.ok()) continue;
    const double mean = one.measures.at(time_measure).stats["mean"];
    Measure& time = one.measures[time_measure] = blank_measure(time_measure);
    time.samples = {mean};
    summarize(time);
    one.iterations = {std::exchange(one.repetitions, 1)};
  }
}

class Catch2 final : public Harness {
 public:
  /// Only running a test case tells its benchmarks.
  std::vector<NamedBenchmarks> list(Target& target, os::Launcher& launcher, Sink& sink) override {
    if (!target.flags.filter.empty())
      throw input_error(
          "{} is a Catch2 executable, which takes no --benchmark_filter; select with --benchmark "
          "GLOB",
          target.facts.name);
    const std::string about = ask(target, {"--libidentify"}, launcher);
    target.facts.harness = "Catch2 " + trim(about.substr(about.rfind(':') + 1));
    const Strings cases = benchmark_cases(target, launcher);
    Executor executor(sink);
    const auto try_out = [&](const Strings& some) {
      return executor.run(job(target, {some, "0", executor.output_file()}, sink), Clock());
    };
    sink.progress({.current = "finding the benchmarks of " + target.facts.name});
    const JobResult all = try_out(cases);
    // Most of that time is Catch2's calibration of its clock, which every process repeats.
    target.startup.wall_seconds = all.outcome.wall_seconds;
    std::vector<NamedBenchmarks> names;
    for (const std::string& name : cases) {
      const JobResult own = all.is_clean() || cases.size() == 1 ? all : try_out({name});
      NamedBenchmarks named{.raw_name = name, .is_group = true};
      for (const Measurement& result : results_for(own, named)) {
        double& slowest = sample_seconds_[name];
        slowest = std::max(slowest, read_metric(result, {}).value_or(Reading{}).value);
        named.benchmarks.emplace_back(Measurement{.id = result.id,
                                                  .name = result.name,
                                                  .family = result.family,
                                                  .group = result.group,
                                                  .executable = result.executable});
      }
      // A test case that fails before its first benchmark must not look as if it had none.
      const std::string text = valid_utf8(name);
      if (named.benchmarks.empty() && !own.is_clean())
        named.benchmarks.emplace_back(Measurement{.id = fmt::format("{0}::{0}", text),
                                                  .name = text,
                                                  .family = text,
                                                  .group = text,
                                                  .executable = target.facts.name});
      if (!named.benchmarks.empty()) names.push_back(std::move(named));
    }
    return names;
  }

  Job job(const Target& target, const JobRequest& request, Sink& /*sink*/) override {
    Job job{.process = target.process,
            .scope = target.facts.isolation == Isolation::benchmark ? ProcessScope::one_benchmark
                                                                    : ProcessScope::shared,
            .before_start = [file = request.output] { fs::remove_all(file); },
            .read = [file = request.output, name = target.facts.name](
                        JobResult& result) { read_report(result, file, name); }};
    job.process.timeout_seconds = job.process.timeout_seconds.value_or(default_timeout_seconds) *
                                  static_cast<double>(request.raw_names.size());
    job.process.arguments.insert(
        job.process.arguments.end(),
        {spec_of(request.raw_names), "--reporter", "xml", "--out", request.output,
         "--benchmark-no-analysis", "--benchmark-warmup-time", "10", "--benchmark-samples",
         std::to_string(samples_for(request))});
    // By default, each process of version 3 has other random inputs and another order.
    add_unless_given(job.process.arguments, {"--rng-seed", "1"});
    add_unless_given(job.process.arguments, {"--order", "decl"});
    // Without this, Catch2 fails if every test case has a SKIP.
    if (!is_version_2(target))
      add_unless_given(job.process.arguments, {"--allow-running-no-tests"});
    return job;
  }

  [[nodiscard]] std::size_t names_per_job(const Target& /*target*/,
                                          const Strings& raw_names) const override {
    return raw_names.size();
  }

 private:
  [[nodiscard]] std::int64_t samples_for(const JobRequest& request) const {
    if (request.min_time.ends_with('x'))
      return parse_integer(request.min_time.substr(0, request.min_time.size() - 1)).value_or(1);
    const double seconds = parse_number(request.min_time).value_or(0);
    double slowest = shortest_sample;
    for (const std::string& name : request.raw_names) {
      if (sample_seconds_.contains(name)) slowest = std::max(slowest, sample_seconds_.at(name));
    }
    return seconds == 0 ? 1
                        : std::lround(std::clamp(std::max(seconds, least_seconds) / slowest, 1.0,
                                                 most_samples));
  }

  /// Runs the program with arguments that start no test, and returns its output. An exit code other
  /// than 0 is no failure, since version 2 exits with the number of cases that it lists.
  static std::string ask(Target& target, const Strings& arguments, os::Launcher& launcher) {
    os::Process process = target.process;
    process.arguments.resize(1);
    std::ranges::copy(arguments, std::back_inserter(process.arguments));
    process.output = os::Output::capture;
    process.timeout_seconds = process.timeout_seconds.value_or(catch2_listing_seconds);
    const os::Outcome outcome = launcher.run(process);
    if (outcome.ending != os::Ending::exited || (outcome.code != 0 && outcome.output.empty())) {
      target.note_ending(outcome);
      throw Error(ErrorKind::benchmark,
                  fmt::format("{} could not list its test cases: {}", os::display_path(target.file),
                              describe_failure(outcome, process)));
    }
    return outcome.output;
  }

  static std::vector<TestCase> matching(Target& target, const std::string& spec,
                                        os::Launcher& launcher) {
    return read_test_cases(ask(target,
                               is_version_2(target)
                                   ? Strings{"--list-test-names-only", "--verbosity", "high", spec}
                                   : Strings{"--list-tests", "--reporter", "xml", spec},
                               launcher));
  }

  static Strings benchmark_cases(Target& target, os::Launcher& launcher) {
    std::set<std::string> names;
    for (const TestCase& one : matching(
             target, target.test_cases.empty() ? "[!benchmark],[benchmark]" : target.test_cases,
             launcher))
      names.insert(one.name);
    for (const TestCase& one :
         target.test_cases.empty() ? matching(target, "*", launcher) : std::vector<TestCase>()) {
      if (!names.contains(one.name) && has_benchmark(source_of(one, target), one.name))
        names.insert(one.name);
    }
    if (names.empty()) {
      throw input_error(
          "no test case of {} {}; name those to run with test_cases under [[executables]] in "
          "benched.toml",
          os::display_path(target.file),
          target.test_cases.empty()
              ? "is tagged [!benchmark], or is seen to have a BENCHMARK in its source"
              : "matches " + target.test_cases);
    }
    const Strings chosen(names.begin(), names.end());
    // Catch2 ignores case, and takes a star at either end of a name for any text.
    for (const TestCase& one : matching(target, spec_of(chosen), launcher)) {
      if (!names.contains(one.name))
        throw input_error(
            "{} cannot run its benchmarks without the test '{}', whose name Catch2 takes for one "
            "of theirs; rename it",
            os::display_path(target.file), one.name);
    }
    return chosen;
  }

  /// For each test case, the time of one iteration of its slowest benchmark.
  std::map<std::string, double> sample_seconds_;
};

}  // namespace

std::shared_ptr<Harness> catch2_harness() { return std::make_shared<Catch2>(); }

}  // namespace benched
