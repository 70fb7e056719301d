#include "host_starter.h"

#include "benched/base/units.h"
#include "benched/checkout/build.h"
#include "benched/checkout/built_checkout.h"
#include "benched/measure/collector.h"
#include "benched/measure/instrument.h"
#include "benched/os/git_program.h"
#include "benched/project/toolchain.h"
#include "memory_readings.h"

namespace benched {
namespace {

constexpr double negligible_bytes = 64 << 20;

}  // namespace

os::Process process_of(const Config& config, const RunPlan& run, const Workload& workload,
                       const Strings& words) {
  os::Process setting{.variables = workload.env,
                      .working_directory = workload.working_directory,
                      .output = os::Output::transcript,
                      .timeout_seconds = workload.timeout};
  os::Variables inherited = config.env;
  inherited.merge(os::variables_without_git());
  for (const auto& [name, source] : run.sources) {
    if (!os::is_folder(source.repository)) continue;
    const fs::path original = os::real_path(source.repository);
    BuiltCheckout{{original}, original, run.checkout(name)}.redirect(inherited);
  }
  setting.variables.merge(inherited);
  return os::with_words(setting, words);
}

os::Process HostStarter::process_for(const Step& step) const {
  os::Process process = process_of(*config_, *step.run, *step.workload, step.words);
  process.working_directory = step.working_directory;
  for (const auto& [name, value] : step.variables) process.variables[name] = value;
  if (step.is_build) process.timeout_seconds.reset();
  return process;
}

os::Outcome HostStarter::run(const Step& step, const ShowDetail& show) {
  return run_logged(executor_.launcher(), process_for(step), step.log,
                    [&show, clock = Stopwatch()] {
                      show(format_duration(clock.seconds()));
                      return os::Pulse::waiting;
                    });
}

MeasuredStep HostStarter::measure(const Step& step, Invocation& invocation,
                                  const ShowDetail& show) {
  const std::optional<double> limit = step.workload->memory_limit;
  invocation.process = process_for(step);
  invocation.process.wrapper = launcher_words(*config_);
  MeasuredStep measured{.start = std::chrono::duration<double>(now().time_since_epoch()).count()};
  const Stopwatch clock;
  os::MemorySampler sampler(executor_.launcher().supervisor(), step.workload->interval, limit);
  const auto watch = [&](std::size_t /*finished*/) {
    const auto memory = sampler.status();
    show(memory_status(clock.seconds(), memory.current, memory.peak));
    return !memory.is_over_limit;
  };
  measured.job =
      executor_.run(command_job(invocation, step.run->folder / "results", *sink_), Clock(), watch);
  os::MemoryRecord memory = sampler.finish();
  // The kernel's own figure for the largest process has any spike that fell between two samples.
  memory.peak = std::max(memory.peak, static_cast<double>(measured.job.outcome.peak_memory_bytes));
  add_memory_readings(memory, measured);
  if (limit && memory.peak > *limit) {
    measured.out_of_memory = fmt::format(
        "it exceeded its memory limit of {}, with {}{}", format_quantity(*limit, "B"),
        format_quantity(memory.peak, "B"), measured.job.is_clean() ? "" : ", and was stopped");
  }
  warn_of_gaps(memory, *step.run);
  return measured;
}

void HostStarter::warn_of_gaps(const os::MemoryRecord& memory, const RunPlan& run) const {
  if (memory.possible_peak > 1.25 * memory.peak + negligible_bytes)
    sink_->warn(
        fmt::format("the run '{}' may have had more memory than was recorded: it held pages for "
                    "too short a time to tell whether its processes shared them",
                    run.name));
  if (memory.skipped > memory.samples.size() && memory.skipped > 10)
    sink_->note(
        "memory was sampled less often than `interval`, to keep the cost under 1% of a core");
}

void HostStarter::describe(const RunPlan& run, Executable& program, RunHeader& /*header*/) const {
  const fs::path file =
      process_of(*config_, run, run.measured, run.measured.command).arguments.front();
  if (os::is_executable_file(file)) program = Toolchains().describe(file);
  program.path = os::relative_if_within(file, run.folder);
}

}  // namespace benched
