#include "benched/measure/runner.h"

#include <fmt/format.h>

#include <algorithm>

#include "benched/base/units.h"
#include "benched/measure/conditions.h"
#include "benched/os/interrupt.h"
#include "complexity_fits.h"

namespace benched {
namespace {

using Names = std::vector<NamedBenchmarks*>;

/// A benchmark that failed or was skipped once is not run again.
bool is_open(const NamedBenchmarks* named) {
  return std::ranges::any_of(named->benchmarks, [](const auto& one) { return one && one->ok(); });
}

Strings raw_names(const Names& names) {
  Strings raw;
  for (const NamedBenchmarks* named : names) raw.push_back(named->raw_name);
  return raw;
}

/// Adds what the process gave for one name. Returns whether that was everything.
bool keep_results(const Target& target, const Attempt& attempt, NamedBenchmarks& named) {
  std::vector<Measurement> results = attempt.align_with(named);
  for (std::size_t i = 0; i < std::min(results.size(), named.benchmarks.size()); ++i) {
    std::optional<Measurement>& total = named.benchmarks[i];
    if (!total || !total->ok()) continue;
    Measurement& result = results[i];
    if (target.facts.isolation == Isolation::benchmark && result.failed()) {
      result.message = with_stderr(result.message, attempt.outcome);
    }
    add_round(*total, result);
  }
  return results.size() >= named.benchmarks.size();
}

/// Blames those that have no result, or all of them where the process failed after the last one.
void blame(const Attempt& attempt, NamedBenchmarks& named) {
  const std::size_t finished = attempt.results_for(named.raw_name).size();
  const std::size_t count = named.benchmarks.size();
  for (std::size_t i = finished < count ? finished : 0; i < count; ++i) {
    std::optional<Measurement>& total = named.benchmarks[i];
    if (total && !total->failed()) attempt.blame(*total);
  }
}

class Runner {
 public:
  Runner(Executor& harness, const Schedule& schedule, RunHeader& header, Sink& sink)
      : harness_(&harness), schedule_(&schedule), header_(&header), sink_(&sink) {}

  void run(std::vector<Target>& targets) {
    for (const Target& target : targets) total_ += target.names.size() * rounds_for(target);
    header_->mode.rounds = 0;
    for (std::int64_t round = 0; round < schedule_->rounds; ++round) {
      for (Target& target : targets) {
        if (round >= rounds_for(target)) continue;
        header_->mode.rounds = round + 1;
        run_round(target);
      }
      if (os::interrupt_signal() != 0) return;
    }
    for (Target& target : targets) {
      if (header_->mode.dry_run) break;
      if (!target.is_command) fit_complexity(*harness_, target, min_time_for(target), *sink_);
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
      if (is_open(&named)) open.push_back(&named);
    }
    total_ -= target.names.size() - open.size();
    bool together = target.facts.isolation == Isolation::executable;
    while (!open.empty() && os::interrupt_signal() == 0) {
      const bool whole =
          together && target.everything_selected && open.size() == target.names.size();
      std::size_t count = 1;
      if (together) count = whole ? open.size() : names_per_filter(raw_names(open));
      const Names batch(open.data(), open.data() + count);
      open.erase(open.begin(), open.begin() + std::ssize(batch));
      const Names left =
          run_process(target, batch, whole ? target.flags.filter : exact_filter(raw_names(batch)));
      open.insert(open.begin(), left.begin(), left.end());
      done_ += batch.size() - left.size();
      together = together && (left.empty() || !target.flags.interleaved);
    }
  }

  /// Returns the names that a dying process did not reach.
  Names run_process(Target& target, const Names& batch, const std::string& filter) {
    const auto show = [&](std::size_t finished) {
      const std::size_t position = std::min(finished, batch.size() - 1);
      show_progress(target.title_of(*batch[position]), done_ + position);
    };
    show(0);
    const Attempt attempt =
        harness_->attempt(target, {.filter = filter,
                                   .min_time = min_time_for(target),
                                   .on_progress = show,
                                   .invocation = batch.front()->invocation.get()});
    target.note_ending(attempt.outcome);
    learn_context(target, attempt);

    Names missing;
    for (NamedBenchmarks* named : batch) {
      if (!keep_results(target, attempt, *named)) missing.push_back(named);
    }
    if (attempt.outcome.ending == os::Ending::interrupted) return {};
    if (missing.empty()) {
      if (!attempt.outcome.succeeded()) blame_ending(target, attempt, batch);
      return {};
    }
    if (attempt.is_clean() || !attempt.unreadable.empty()) {
      for (NamedBenchmarks* named : missing) blame(attempt, *named);
      return {};
    }
    // In order, the one that died is the first without a result. Shuffled, it could be any.
    if (!target.flags.interleaved || missing.size() == 1) {
      blame(attempt, *missing.front());
      missing.erase(missing.begin());
    }
    return missing;
  }

  void blame_ending(const Target& target, const Attempt& attempt, const Names& batch) {
    if (batch.size() == 1) {
      blame(attempt, *batch.front());
      return;
    }
    const std::string start = target.facts.name + " failed after its last benchmark: ";
    if (std::ranges::any_of(header_->problems,
                            [&](const std::string& known) { return known.starts_with(start); })) {
      return;
    }
    header_->problems.push_back(start + describe_failure(attempt.outcome, attempt.process));
  }

  void learn_context(Target& target, const Attempt& attempt) {
    const BenchmarkOutput& output = attempt.output;
    if (output.measurements.empty()) return;
    learn_library(target, output);
    header_->mode.dry_run = header_->mode.dry_run || output.dry_run;
    header_->provenance.context.insert(output.provenance.context.begin(),
                                       output.provenance.context.end());
    if (output.cpu_scaling) warn_of_frequency_scaling(*sink_);
    if (!told_of_startup_ && target.facts.isolation == Isolation::benchmark &&
        target.names.size() > 1 && target.startup_seconds > slow_startup_seconds &&
        target.startup_seconds > attempt.outcome.wall_seconds / 2) {
      told_of_startup_ = true;
      sink_->note(
          fmt::format("{} spends most of its time starting ({} a benchmark); "
                      "--isolation executable starts it once a round",
                      target.facts.name, format_quantity(target.startup_seconds, "s")));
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

  static constexpr double slow_startup_seconds = 0.1;

  Executor* harness_;
  const Schedule* schedule_;
  RunHeader* header_;
  Sink* sink_;
  Stopwatch stopwatch_;
  std::size_t done_ = 0;
  std::size_t total_ = 0;
  bool told_of_startup_ = false;
};

}  // namespace

void run_benchmarks(Executor& harness, std::vector<Target>& targets, const Schedule& schedule,
                    Run& run, Sink& sink) {
  Runner(harness, schedule, run.header, sink).run(targets);
  run.measurements = measured_benchmarks(targets);
}

}  // namespace benched
