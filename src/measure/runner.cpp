#include "benched/measure/runner.h"

#include <fmt/format.h>

#include <algorithm>

#include "benched/base/units.h"
#include "benched/measure/collector.h"
#include "benched/measure/conditions.h"
#include "benched/measure/harness.h"
#include "benched/measure/inputs.h"
#include "benched/measure/instrument.h"
#include "benched/os/interrupt.h"

namespace benched {
namespace {

using Names = std::vector<NamedBenchmarks*>;

Strings raw_names(const Names& names) {
  Strings raw;
  for (const NamedBenchmarks* named : names) raw.push_back(named->raw_name);
  return raw;
}

class Runner {
 public:
  Runner(Executor& executor, const Schedule& schedule, RunHeader& header, Sink& sink)
      : executor_(&executor), schedule_(&schedule), header_(&header), sink_(&sink) {}

  void run(std::vector<Target>& targets) {
    for (const Target& target : targets) total_ += target.names.size() * rounds_for(target);
    header_->mode.rounds = 0;
    for (std::int64_t round = 0; round < schedule_->rounds; ++round) {
      for (Target& target : targets) {
        if (round >= rounds_for(target)) continue;
        header_->mode.rounds = round + 1;
        // Inputs are watched only in the first round, so that the others do not pay for it.
        if (round == 0 && can_watch_inputs(target))
          target.input_log = executor_->output_file().replace_extension("inputs");
        run_round(target);
        target.input_log.clear();
      }
      if (os::interrupt_signal() != 0) return;
    }
    for (Target& target : targets) {
      if (header_->mode.dry_run) break;
      target.harness->after_rounds(target, *executor_, min_time_for(target), *sink_);
    }
  }

 private:
  [[nodiscard]] std::int64_t rounds_for(const Target& target) const {
    return target.flags.repetitions && schedule_->rounds_are_default ? 1 : schedule_->rounds;
  }

  [[nodiscard]] std::string min_time_for(const Target& target) const {
    return target.flags.min_time.value_or(schedule_->min_time);
  }

  void run_round(Target& target) {
    Names open;
    for (NamedBenchmarks& named : target.names) {
      if (named.has_ok()) open.push_back(&named);
    }
    total_ -= target.names.size() - open.size();
    bool together = target.facts.isolation == Isolation::executable;
    while (!open.empty() && os::interrupt_signal() == 0) {
      const std::size_t count =
          together ? target.harness->names_per_job(target, raw_names(open)) : 1;
      const Names batch(open.data(), open.data() + count);
      open.erase(open.begin(), open.begin() + std::ssize(batch));
      const Names left = run_process(target, batch);
      open.insert(open.begin(), left.begin(), left.end());
      done_ += batch.size() - left.size();
      together = together && (left.empty() || !target.flags.interleaved);
    }
  }

  /// Returns the names that a dying process did not reach.
  Names run_process(Target& target, const Names& batch) {
    const auto show = [&](std::size_t finished) {
      const std::size_t position = std::min(finished, batch.size() - 1);
      show_progress(target.title_of(*batch[position]), done_ + position);
      return true;
    };
    show(0);
    const JobRequest request{raw_names(batch), min_time_for(target), executor_->output_file()};
    Job planned = target.harness->job(target, request, *sink_);
    watch_inputs(target, planned.process);
    if (!target.input_log.empty()) os::write_file(target.input_log, "");
    const JobResult job = executor_->run(std::move(planned), Clock(), show);
    learn_from(job, target);
    learn_context(target, job);

    Names missing;
    for (NamedBenchmarks* named : batch) {
      if (!target.input_log.empty()) named->input_log = os::read_or_empty(target.input_log);
      if (!collect(*named, results_for(job, *named))) missing.push_back(named);
    }
    if (job.outcome.ending == os::Ending::interrupted) return {};
    if (missing.empty()) {
      if (!job.outcome.succeeded()) blame_ending(target, job, batch);
      return {};
    }
    if (job.is_clean() || !job.unreadable.empty()) {
      for (NamedBenchmarks* named : missing) blame(job, *named);
      return {};
    }
    // If benchmarks run in order, the first without a result killed the process. If they are
    // interleaved, it could be any.
    if (!target.flags.interleaved || missing.size() == 1) {
      blame(job, *missing.front());
      missing.erase(missing.begin());
    }
    return missing;
  }

  void blame_ending(const Target& target, const JobResult& job, const Names& batch) {
    if (batch.size() == 1) {
      blame(job, *batch.front());
      return;
    }
    const std::string start = target.facts.name + " failed after its last benchmark: ";
    if (std::ranges::any_of(header_->problems,
                            [&](const std::string& known) { return known.starts_with(start); })) {
      return;
    }
    header_->problems.push_back(start + describe_failure(job.outcome, job.process));
  }

  void learn_context(const Target& target, const JobResult& job) {
    const BenchmarkOutput& output = job.output;
    if (output.measurements.empty()) return;
    header_->mode.dry_run = header_->mode.dry_run || output.dry_run;
    header_->provenance.context.insert(output.provenance.context.begin(),
                                       output.provenance.context.end());
    if (output.cpu_scaling) warn_of_frequency_scaling(*sink_);
    if (!told_of_startup_ && target.facts.isolation == Isolation::benchmark &&
        target.names.size() > 1 && target.starts_slowly() &&
        target.startup.wall_seconds > job.outcome.wall_seconds / 2) {
      told_of_startup_ = true;
      sink_->note(
          fmt::format("{} spends most of its time starting ({} a benchmark); "
                      "--isolation executable starts it once a round",
                      target.facts.name, format_quantity(target.startup.wall_seconds, "s")));
    }
  }

  void show_progress(const std::string& current, std::size_t done) {
    Progress progress{done, total_, current};
    if (done > 0) {
      progress.seconds_left =
          stopwatch_.seconds() * static_cast<double>(total_ - done) / static_cast<double>(done);
    }
    sink_->progress(progress);
  }

  Executor* executor_;
  const Schedule* schedule_;
  RunHeader* header_;
  Sink* sink_;
  Stopwatch stopwatch_;
  std::size_t done_ = 0;
  std::size_t total_ = 0;
  bool told_of_startup_ = false;
};

}  // namespace

void run_benchmarks(Executor& executor, std::vector<Target>& targets, const Schedule& schedule,
                    RunHeader& header, Sink& sink) {
  Runner(executor, schedule, header, sink).run(targets);
}

}  // namespace benched
