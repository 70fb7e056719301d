#include "launch.h"

#include "benched/base/error.h"
#include "benched/base/units.h"
#include "benched/checkout/build.h"
#include "benched/checkout/built_checkout.h"
#include "benched/measure/clock.h"
#include "benched/measure/collector.h"
#include "benched/measure/command_harness.h"
#include "benched/os/git_program.h"
#include "memory_readings.h"
#include "phases.h"

namespace benched {
namespace {

constexpr double negligible_bytes = 64 << 20;

void fail(Measurement& result, const std::string& message) {
  result.status = MeasurementStatus::error;
  result.message = message;
}

os::Heartbeat elapsed_time(const ShowDetail& show) {
  return [&show, clock = Stopwatch()] {
    show(format_duration(clock.seconds()));
    return os::Pulse::waiting;
  };
}

void link_output(const RunPlan& run, const fs::path& folder) {
  os::create_folders(folder);
  fs::remove_all(run.output());
  fs::create_directory_symlink(folder, run.output());
}

/// `start` is the attempt's, in seconds since 1970.
void take_phases(const fs::path& file, double start, Launched& launched, Sink& sink) {
  Measurement& result = launched.results.front();
  Phases phases;
  try {
    phases = parse_phases(os::read_file(file));
  } catch (const Error& error) {
    if (result.ok()) fail(result, fmt::format("{}: {}", os::display_path(file), error.what()));
  }
  if (result.ok()) add_phase_measures(phases, result);
  for (const auto& [phase, windows] : phases) {
    Timeline& timeline =
        launched.timelines.emplace_back(Timeline{result.id, "phase/" + phase, "s"});
    for (const Window& window : windows) {
      timeline.seconds.push_back(window.start - start);
      timeline.values.push_back(window.seconds);
      if (window.start < start - 1 ||
          window.start + window.seconds > start + launched.outcome.wall_seconds + 1)
        sink.warn(fmt::format(
            "the phase '{}' lies outside its run; its times must be seconds since 1970", phase));
    }
  }
}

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
  setting.variables["BENCHED_OUTPUT"] = run.output();
  if (!run.cache_key.empty()) setting.variables["BENCHED_CACHE"] = run.cache();
  return os::with_words(setting, words);
}

void LocalLauncher::build(const RunPlan& run, const fs::path& folder, const ShowDetail& show) {
  link_output(run, folder / "build-output");
  os::Process process = process_of(*config_, run, run.measured, run.build);
  process.timeout_seconds.reset();
  // The command's own folder may be one that the build makes.
  if (!run.subject.empty()) process.working_directory = run.source_folder(run.subject);
  run_build({process, folder / "build.log", "its build"}, executor_.launcher(), elapsed_time(show));
}

Launched LocalLauncher::launch(const RunPlan& run, const Workload& workload,
                               const Measurement& benchmark, const fs::path& folder,
                               const ShowDetail& show) {
  link_output(run, folder / "output");
  Invocation invocation{.benchmark = benchmark,
                        .process = process_of(*config_, run, workload, workload.command),
                        .log = folder / "output.log",
                        .results = {{}, folder, std::make_shared<FoundResults>()}};
  invocation.process.wrapper = launcher_words(*config_);
  invocation.process.variables[phases_variable] = folder / "phases.log";
  for (const char* name : {"output.log", "phases.log"}) os::write_file(folder / name, "");

  const double start = std::chrono::duration<double>(now().time_since_epoch()).count();
  const Stopwatch clock;
  os::MemorySampler sampler(executor_.launcher().supervisor(), workload.interval,
                            workload.memory_limit);
  const auto watch = [&](std::size_t /*finished*/) {
    const auto memory = sampler.status();
    show(fmt::format("{}, {}, peak {}", format_duration(clock.seconds()),
                     format_quantity(memory.current, "B"), format_quantity(memory.peak, "B")));
    return !memory.is_over_limit;
  };
  const JobResult attempt =
      executor_.run(command_job(invocation, run.folder / "results", *sink_), Clock(), watch);
  os::MemoryRecord memory = sampler.finish();
  // The kernel's own figure for the largest process has any spike that fell between two samples.
  memory.peak = std::max(memory.peak, static_cast<double>(attempt.outcome.peak_memory_bytes));

  Launched launched{attempt.is_clean() ? attempt.output.measurements : std::vector{benchmark},
                    memory_timelines(memory, benchmark.id), attempt.outcome};
  Measurement& result = launched.results.front();
  if (workload.memory_limit && memory.peak > *workload.memory_limit) {
    fail(result, fmt::format("it exceeded its memory limit of {}, with {}{}",
                             format_quantity(*workload.memory_limit, "B"),
                             format_quantity(memory.peak, "B"),
                             attempt.is_clean() ? "" : ", and was stopped"));
  } else if (!attempt.is_clean()) {
    blame(attempt, result);
  }
  take_phases(folder / "phases.log", start, launched, *sink_);
  if (result.ok() && !workload.output_check.empty()) {
    os::Process check = process_of(*config_, run, workload, workload.output_check);
    check.variables["BENCHED_LOG"] = invocation.log;
    const os::Outcome outcome =
        run_logged(executor_.launcher(), check, folder / "check.log", elapsed_time(show));
    if (!outcome.succeeded())
      fail(result, fmt::format("its output check {}\n{}", outcome.describe(),
                               end_of_log(folder / "check.log")));
  }
  add_memory_measures(memory, result);
  if (memory.possible_peak > 1.25 * memory.peak + negligible_bytes)
    sink_->warn(
        fmt::format("the run '{}' may have had more memory than was recorded: it held pages for "
                    "too short a time to tell whether its processes shared them",
                    run.name));
  if (memory.skipped > memory.samples.size() && memory.skipped > 10)
    sink_->note(
        "memory was sampled less often than `interval`, to keep the cost under 1% of a core");
  // A wrong answer's time must not pass for a sample.
  if (!result.ok()) {
    result.measures.clear();
    result.iterations.clear();
    result.repetitions = 0;
    launched.results.resize(1);
  }
  return launched;
}

}  // namespace benched
