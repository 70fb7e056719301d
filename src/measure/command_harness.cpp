#include "benched/measure/command_harness.h"

#include <algorithm>

#include "benched/base/error.h"
#include "benched/formats/benchmark_name.h"
#include "benched/model/metric.h"
#include "benched/os/interrupt.h"

namespace benched {
namespace {

/// A lone value becomes a sample, so that rounds can be pooled.
Measure as_samples(Measure measure) {
  if (measure.samples.empty()) measure.samples = {measure.stats[lone_value]};
  measure.stats = {};
  summarize(measure);
  return measure;
}

void add_own_measures(const Measurement& reported, Measurement& result, Sink& sink) {
  for (const auto& [name, measure] : reported.measures) {
    if (!is_reserved_name(name)) {
      result.measures[name] = as_samples(measure);
    } else if (name == time_measure && !reported.name.empty()) {
      result.measures["latency"] = as_samples(measure);
    } else {
      sink.warn(fmt::format(
          "benched has a '{0}' of its own, so the one that {1} reports is kept as '{0}#2'", name,
          result.family));
      result.measures[name + "#2"] =
          as_samples({.samples = measure.samples, .stats = measure.stats});
    }
  }
}

/// One of the benchmarks that a BMF file names, as a part of the command's.
Measurement inner_benchmark(const Measurement& outer, const Measurement& reported) {
  Measurement inner = outer;
  inner.id += "/" + reported.name;
  inner.name += "/" + reported.name;
  inner.exempt = reported.exempt;
  inner.parameters.emplace_back(
      with_free_suffix("variant",
                       [&](const std::string& key) { return outer.parameter(key).has_value(); }),
      reported.name);
  return inner;
}

std::vector<Measurement> results_of(Invocation& invocation, const os::Outcome& outcome,
                                    const std::vector<Measurement>& reports, Sink& sink) {
  std::vector<Measurement> results = invocation.benchmarks;
  const Measurement outer = results.front();
  for (const auto& [name, value] :
       {std::pair(time_measure, outcome.wall_seconds),
        {cpu_time_measure, outcome.cpu_seconds},
        {peak_memory_measure, static_cast<double>(outcome.peak_memory_bytes)}}) {
    results.front().measures[name] = as_samples(with_lone_value(blank_measure(name), value));
  }
  for (const Measurement& reported : reports) {
    if (contains(Strings{"", outer.name, outer.family}, reported.name)) {
      results.front().exempt = reported.exempt;
      add_own_measures(reported, results.front(), sink);
      continue;
    }
    const Measurement inner = inner_benchmark(outer, reported);
    auto result = std::ranges::find(results, inner.id, &Measurement::id);
    if (result == results.end()) {
      invocation.benchmarks.push_back(inner);
      result = results.insert(result, inner);
    }
    for (const auto& [name, measure] : reported.measures)
      result->measures[name] = as_samples(measure);
  }
  for (Measurement& result : results) {
    result.repetitions = result.measures.empty() ? 0 : 1;
    if (result.measures.contains(time_measure)) result.iterations = {1};
  }
  return results;
}

class Round {
 public:
  Round(Invocation& invocation, os::Launcher& launcher, const os::Heartbeat& heartbeat, Sink& sink)
      : invocation_(&invocation), launcher_(&launcher), heartbeat_(&heartbeat), sink_(&sink) {}

  Attempt run(const fs::path& offered) {
    Attempt attempt;
    if (invocation_->setup) attempt = run_step(*invocation_->setup, "its setup");
    if (attempt.is_clean()) attempt = measure(offered);
    if (invocation_->teardown) {
      Attempt teardown = run_step(*invocation_->teardown, "its teardown");
      if (attempt.is_clean() && !teardown.is_clean()) attempt = std::move(teardown);
    }
    write_log(!attempt.is_clean() && attempt.outcome.ending != os::Ending::interrupted);
    return attempt;
  }

 private:
  Attempt run_step(const os::Process& process, const std::string& step) {
    Attempt attempt{
        .process = process, .outcome = {.ending = os::Ending::interrupted}, .step = step};
    if (os::interrupt_signal() != 0) return attempt;
    launcher_->start(process);
    attempt.outcome = launcher_->wait(*heartbeat_);
    transcript_ += std::exchange(attempt.outcome.output, "");
    return attempt;
  }

  Attempt measure(const fs::path& offered) {
    os::Process process = invocation_->process;
    process.variables[results_variable] = offered;
    invocation_->results.before_round(offered);
    Attempt attempt = run_step(process, "");
    if (!attempt.outcome.succeeded()) return attempt;
    try {
      const std::vector<Measurement> reports =
          invocation_->results.after_round(offered, invocation_->benchmarks.front().id, *sink_);
      attempt.output.measurements = results_of(*invocation_, attempt.outcome, reports, *sink_);
    } catch (const Error& error) {
      attempt.unreadable = error.what();
    }
    return attempt;
  }

  void write_log(bool has_failed) const {
    const fs::path& log = invocation_->log;
    if (transcript_.empty() && !os::exists(log)) return;
    try {
      os::create_folders(log.parent_path());
      os::write_file(log, transcript_);
      if (has_failed && !transcript_.empty()) {
        sink_->note(fmt::format("the output of {} is in {}", invocation_->benchmarks.front().id,
                                log.string()));
      }
    } catch (const Error& error) {
      sink_->warn(fmt::format("a command's output is not logged: {}", error.what()));
    }
  }

  Invocation* invocation_;
  os::Launcher* launcher_;
  const os::Heartbeat* heartbeat_;
  Sink* sink_;
  std::string transcript_;
};

}  // namespace

Attempt invoke(Invocation& invocation, os::Launcher& launcher, const fs::path& offered,
               const os::Heartbeat& heartbeat, Sink& sink) {
  while (true) {
    Attempt attempt = Round(invocation, launcher, heartbeat, sink).run(offered);
    if (invocation.warmups_left == 0 || !attempt.is_clean()) return attempt;
    --invocation.warmups_left;
  }
}

}  // namespace benched
