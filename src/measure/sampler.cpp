#include "benched/measure/sampler.h"

#include "benched/formats/symbols.h"
#include "benched/measure/clock.h"
#include "benched/measure/collector.h"
#include "benched/measure/executor.h"
#include "benched/measure/harness.h"
#include "benched/model/metric.h"

namespace benched {
namespace {

constexpr const char* waiting_name = "(waiting, off the CPU)";

class Sampler final : public Instrument {
 public:
  Sampler(fs::path perf, fs::path file) : perf_(std::move(perf)), file_(std::move(file)) {}

  void attach(os::Process& process) const override {
    process.wrapper.insert(process.wrapper.end(),
                           {perf_, "record", "--quiet", "--event=cpu-clock", "--freq=5000",
                            "--no-buildid-cache", "--output=" + file_.string(), "--"});
  }

  void measure(JobResult& result) const override { Clock().measure(result); }

  /// In samples.
  Profile read(os::Launcher& launcher) const {
    const os::Outcome outcome =
        launcher.run({.arguments = {perf_, "script", "--fields=ip,sym,dso", "--no-demangle",
                                    "--input=" + file_.string()},
                      .output = os::Output::capture});
    if (!outcome.succeeded()) throw system_error("perf script {}", outcome.explain());
    Profile profile;
    // As in `55d0c3a41b10 _Z5parsev (/build/bench)`.
    for (const std::string& line : split_lines(outcome.output)) {
      const std::size_t object = line.find(" (");
      const Strings words = split_words(line.substr(0, object));
      if (object == std::string::npos || words.size() != 2) continue;
      ++profile
            .stacks[{
                add_function(profile, words[1], line.substr(object + 2, line.size() - object - 3))}]
            .own;
    }
    return profile;
  }

 private:
  fs::path perf_;
  fs::path file_;
};

}  // namespace

Profile sample_time(const ListedBenchmark& benchmark, Sink& sink) {
  const auto perf = os::find_program("perf");
  if (!perf)
    throw input_error("perf is not on the PATH; install it, as with `apt install linux-perf`");
  Executor executor(sink);
  const Sampler sampler(*perf, executor.output_file().replace_filename("perf.data"));
  const Target& target = *benchmark.target;
  const JobResult job =
      executor.run(target.harness->job(
                       target, {{benchmark.named->raw_name}, "0.3", executor.output_file()}, sink),
                   sampler);
  const std::vector<Measurement> results = results_for(job, *benchmark.named);
  if (!job.is_clean() || results.empty())
    throw system_error("perf record {}", describe_failure(job.outcome, job.process));
  const auto seconds = [&](const char* measure) {
    return read_metric(results.front(), {.measure = measure}).value_or(Reading{}).value;
  };
  const Profile samples = sampler.read(executor.launcher());
  Profile profile;
  profile.add(samples, seconds(cpu_time_measure) / std::max(samples.total(), 1.0));
  profile.functions[waiting_name];
  profile.stacks[{waiting_name}].own = seconds(time_measure) - seconds(cpu_time_measure);
  profile.prune();
  return profile;
}

}  // namespace benched
