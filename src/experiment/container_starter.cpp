#include "container_starter.h"

#include <cmath>

#include "benched/base/units.h"
#include "benched/measure/conditions.h"
#include "benched/measure/instrument.h"
#include "benched/project/toolchain.h"
#include "memory_readings.h"

namespace benched {
namespace {

ContainerSpec spec_of(const RunPlan& run) { return run.container.value_or(ContainerSpec{}); }

void require_room(const RunPlan& run, const EngineFacts& engine) {
  for (const Workload& workload : {run.measured, run.warmup.value_or(Workload{})}) {
    if (workload.memory_limit > static_cast<double>(engine.memory_bytes)) {
      throw input_error("the run '{}' has memory = {}, and the engine's machine has only {}",
                        run.name, format_quantity(workload.memory_limit.value_or(0), "B"),
                        format_quantity(static_cast<double>(engine.memory_bytes), "B"));
    }
  }
  if (const auto cpus = spec_of(run).cpus; cpus && *cpus > static_cast<double>(engine.cores))
    throw input_error("the run '{}' has cpus = {}, and the engine's machine has only {}", run.name,
                      *cpus, engine.cores);
}

Error lacks_peak(const EngineFacts& engine) {
  return system_error(
      "the containers of {} have no memory.peak; it needs Linux 5.19 or later, with the memory "
      "controller, and the engine runs on {}",
      engine.version, engine.kernel);
}

bool is_before_peak(const std::string& kernel) {
  const Strings numbers = split(kernel + ".0", '.');
  return std::pair(parse_integer(numbers[0]).value_or(0), parse_integer(numbers[1]).value_or(0)) <
         std::pair<std::int64_t, std::int64_t>(5, 19);
}

std::string bytes_text(const std::optional<double>& bytes) {
  return bytes ? fmt::format("{:.0f}", *bytes) : "";
}

}  // namespace

ContainerStarter::ContainerStarter(const ExperimentPlan& plan, Sink& sink)
    : plan_(&plan), sink_(&sink), engine_(sink) {
  if (!engine_.facts().has_cgroup_v2)
    throw system_error("{} does not use cgroup v2, which is what measures a container's memory",
                       engine_.facts().version);
  for (const RunPlan& run : plan.runs) {
    if (run.container) require_room(run, engine_.facts());
  }
}

void ContainerStarter::try_cgroup(const Image& image, const RunPlan& run, const fs::path& scratch) {
  const ContainerJob job{.image_id = image.id,
                         .spec = spec_of(run),
                         .memory_limit = run.measured.memory_limit,
                         .log = "/dev/null"};
  const ContainerResult result = run_container(engine_, job, scratch, [](const MonitorLog&) {});
  if (result.monitor.end && !result.monitor.peak) throw lacks_peak(engine_.facts());
}

void ContainerStarter::check_images(const fs::path& scratch) {
  bool has_tried = false;
  for (const RunPlan& run : plan_->runs) {
    const ContainerSpec spec = spec_of(run);
    if (spec.image.empty()) continue;
    const auto image = engine_.find(spec.image, spec.platform);
    if (!image) engine_.require_pullable(spec.image);
    if (image && !std::exchange(has_tried, true)) try_cgroup(*image, run, scratch);
  }
  if (!has_tried && is_before_peak(engine_.facts().kernel)) throw lacks_peak(engine_.facts());
}

void ContainerStarter::resolve_images() {
  std::map<Strings, Image> resolved;
  for (const RunPlan& run : plan_->runs) {
    if (!run.container) continue;
    const ContainerSpec& spec = *run.container;
    const auto [image, is_new] =
        resolved.try_emplace({spec.image, spec.dockerfile, spec.context, spec.platform});
    if (is_new)
      image->second =
          engine_.resolve(spec, plan_->output / fmt::format("image-{}.log", resolved.size()));
    if (images_.empty() && is_before_peak(engine_.facts().kernel))
      try_cgroup(image->second, run, run.folder);
    images_[run.name] = image->second;
  }
}

ContainerJob ContainerStarter::job_for(const Step& step) const {
  const RunPlan& run = *step.run;
  const Workload& workload = *step.workload;
  ContainerJob job{.image_id = images_.at(run.name).id,
                   .spec = spec_of(run),
                   .variables = step.variables,
                   .words = step.words,
                   .working_directory = step.working_directory,
                   .timeout = workload.timeout,
                   .interval = workload.interval,
                   .log = step.log};
  job.variables.insert(workload.env.begin(), workload.env.end());
  std::vector<fs::path> data{plan_->file.path.parent_path()};
  if (!plan_->profile.empty()) data.push_back(plan_->profile.parent_path());
  for (const Asset& asset : plan_->assets) data.push_back(asset.place);
  for (const auto* paths : {&workload.required_inputs, &workload.config_files})
    data.insert(data.end(), paths->begin(), paths->end());
  if (workload.works_beside_file && !step.is_build &&
      !os::is_within(workload.working_directory, run.folder) &&
      !os::is_within(workload.working_directory, plan_->output))
    data.push_back(workload.working_directory);
  for (const fs::path& path : data) job.mounts[path] = false;
  for (const fs::path& path : {run.folder, step.folder}) job.mounts[path] = true;
  if (!step.is_build) return job;
  job.timeout.reset();
  if (job.spec.network == "none") job.spec.network.clear();
  const double jobs = std::ceil(job.spec.cpus.value_or(static_cast<double>(engine_.facts().cores)));
  for (const char* name : {"BENCHED_JOBS", "CMAKE_BUILD_PARALLEL_LEVEL"})
    job.variables.emplace(name, fmt::format("{}", jobs));
  return job;
}

ContainerResult ContainerStarter::start(const ContainerJob& job, const fs::path& scratch,
                                        const ShowDetail& show) {
  ContainerResult result = run_container(engine_, job, scratch, [&](const MonitorLog& log) {
    const ContainerSample last = log.samples.empty() ? ContainerSample{} : log.samples.back();
    show(log.start ? memory_status(last.seconds, last.charge, log.peak.value_or(0))
                   : "starting the container");
  });
  const std::string output = os::Secrets(job.variables).mask(os::read_or_empty(job.log));
  os::write_file(job.log, output);
  result.outcome.error_tail =
      output.substr(output.size() - std::min(output.size(), os::error_tail_limit));
  return result;
}

os::Outcome ContainerStarter::run(const Step& step, const ShowDetail& show) {
  return start(job_for(step), step.run->folder, show).outcome;
}

MeasuredStep ContainerStarter::measure(const Step& step, Invocation& invocation,
                                       const ShowDetail& show) {
  ContainerJob container = job_for(step);
  container.memory_limit = step.workload->memory_limit;
  invocation.process = {.arguments = container.words,
                        .variables = container.variables,
                        .timeout_seconds = container.timeout};
  const Job job = command_job(invocation, step.run->folder / "results", *sink_);
  container.variables = job.process.variables;
  job.before_start();
  const ContainerResult result = start(container, step.run->folder, show);
  const MonitorLog& log = result.monitor;
  MeasuredStep measured{{job.process, job.scope, result.outcome}, log.start.value_or(0)};
  job.read(measured.job);
  Clock().measure(measured.job);
  add_memory_readings(log, measured);
  if (result.was_out_of_memory) {
    measured.out_of_memory = fmt::format(
        "it was killed for being out of memory, at {} after {}",
        container.memory_limit ? "its limit of " + format_quantity(*container.memory_limit, "B")
                               : format_quantity(log.peak.value_or(0), "B"),
        format_quantity(log.samples.empty() ? 0 : log.samples.back().seconds, "s"));
  }
  if (log.end && !log.peak) throw lacks_peak(engine_.facts());
  if (container.memory_limit && log.end && !log.end->has_no_swap) {
    leaves_swap_ = true;
    sink_->warn(
        "this engine cannot limit swap, so a run may swap instead of failing at its memory limit");
  }
  return measured;
}

void ContainerStarter::describe(const RunPlan& run, Executable& program, RunHeader& header) const {
  // Any other file of that name here is not the image's.
  const fs::path file =
      (run.measured.working_directory / run.measured.command.front()).lexically_normal();
  const bool is_built = os::is_within(file, run.folder) && os::is_executable_file(file);
  if (is_built) program = Toolchains().describe(file);
  program.path = is_built ? os::relative_if_within(file, run.folder) : run.measured.command.front();
  const ContainerSpec spec = spec_of(run);
  const Image& image = images_.at(run.name);
  const EngineFacts& engine = engine_.facts();
  const std::optional<double> memory = run.measured.memory_limit;
  const char* swap = leaves_swap_ ? "unlimited" : "none";
  program.container = {
      {"image", spec.image.empty() ? spec.dockerfile.filename().string() : spec.image},
      {"image_id", image.id},
      {"digest", image.digest},
      {"engine", engine.version},
      {"platform", image.platform},
      {"network", spec.network.empty() ? "default" : spec.network},
      {"memory", bytes_text(memory)},
      {"shm_size", bytes_text(spec.shm_bytes)},
      {"cpus", spec.cpus ? fmt::format("{}", *spec.cpus) : ""},
      {"swap", memory ? swap : ""}};
  std::erase_if(program.container, [](const auto& fact) { return fact.second.empty(); });
  header.mode.launcher = header.mode.launcher_digest = "";
  Machine& machine = header.machine;
  machine.kernel = engine.kernel;
  machine.cores = engine.cores;
  machine.memory_bytes = engine.memory_bytes;
  machine.cpu_limit = spec.cpus;
  machine.memory_limit_bytes = memory ? std::optional(std::llround(*memory)) : std::nullopt;
  identify(machine);
}

}  // namespace benched
