#include "benched/measure/executor.h"

#include "benched/base/error.h"
#include "benched/os/interrupt.h"
#include "benched/os/secrets.h"

namespace benched {

JobResult Executor::run(Job job, const Instrument& instrument, const WatchJob& watch) {
  start(std::move(job), instrument, watch);
  return finish();
}

void Executor::start(Job job, const Instrument& instrument, const WatchJob& watch) {
  job_ = std::move(job);
  instrument_ = &instrument;
  watch_ = watch;
  instrument.attach(job_.process);
  begin_round();
}

JobResult Executor::finish() {
  JobResult result = end_round();
  for (; job_.warmups > 0 && result.is_clean(); --job_.warmups) {
    begin_round();
    result = end_round();
  }
  return result;
}

void Executor::begin_round() {
  transcript_.clear();
  JobResult setup = job_.setup ? run_step(*job_.setup, "its setup") : JobResult{};
  if (os::interrupt_signal() != 0) setup.outcome = {.ending = os::Ending::interrupted};
  failed_setup_ = setup.is_clean() ? std::nullopt : std::optional(std::move(setup));
  if (failed_setup_) return;
  job_.before_start();
  launcher_.start(job_.process);
}

JobResult Executor::end_round() {
  JobResult result = failed_setup_.value_or(JobResult{job_.process, job_.scope});
  if (!failed_setup_) {
    result.outcome = wait();
    job_.read(result);
    instrument_->measure(result);
  }
  if (job_.teardown) {
    JobResult teardown = run_step(*job_.teardown, "its teardown");
    if (result.is_clean() && !teardown.is_clean()) result = std::move(teardown);
  }
  write_log(!result.is_clean() && result.outcome.ending != os::Ending::interrupted);
  return result;
}

os::Outcome Executor::wait() {
  os::Outcome outcome = launcher_.wait([&] {
    const JobProgress progress = job_.poll ? job_.poll() : JobProgress{};
    if (watch_ && !watch_(progress.finished_benchmarks)) return os::Pulse::give_up;
    return progress.has_advanced ? os::Pulse::advanced : os::Pulse::waiting;
  });
  transcript_ += std::exchange(outcome.output, "");
  return outcome;
}

JobResult Executor::run_step(const os::Process& process, const char* step) {
  JobResult result{
      .process = process, .outcome = {.ending = os::Ending::interrupted}, .step = step};
  if (os::interrupt_signal() != 0) return result;
  launcher_.start(process);
  result.outcome = wait();
  return result;
}

void Executor::write_log(bool has_failed) const {
  const fs::path& log = job_.log;
  if (log.empty() || (transcript_.empty() && !os::exists(log))) return;
  try {
    os::create_folders(log.parent_path());
    os::write_file(log, os::Secrets(job_.process.variables).mask(transcript_));
    if (has_failed && !transcript_.empty())
      sink_->warn(fmt::format("the output of {} is in {}", job_.title, log.string()));
  } catch (const Error& error) {
    sink_->warn(fmt::format("a command's output is not logged: {}", error.what()));
  }
}

}  // namespace benched
