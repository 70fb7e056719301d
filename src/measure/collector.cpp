#include "benched/measure/collector.h"

#include <algorithm>

#include "benched/base/unicode.h"
#include "benched/measure/harness.h"
#include "benched/measure/instrument.h"
#include "benched/model/metric.h"
#include "benched/os/interrupt.h"

namespace benched {
namespace {

bool is_listed(const Measurement& result, const NamedBenchmarks& named) {
  return valid_utf8(result.name) == valid_utf8(named.raw_name);
}

std::size_t count_listed(const NamedBenchmarks& named) {
  return std::ranges::count_if(named.benchmarks,
                               [&](const auto& one) { return !one || is_listed(*one, named); });
}

Measurement as_one_sample(const Measurement& result, std::size_t round) {
  Measurement sample = without_readings(result);
  if (!result.ok() || result.measures.empty()) return sample;
  for (const auto& [name, measure] : result.measures) {
    const double value = read_metric(result, {.measure = name}).value_or(Reading{}).value;
    summarize(sample.measures[name] = {.unit = measure.unit,
                                       .better = measure.better,
                                       .samples = {value},
                                       .pairing = Pairing{{static_cast<std::int64_t>(round)}}});
  }
  sample.iterations = {result.iterations.empty() ? 0 : result.iterations.front()};
  sample.repetitions = 1;
  return sample;
}

void add_result(Measurement& total, const Measurement& result,
                const std::optional<RoundMark>& round) {
  if (!round) {
    add_round(total, result);
  } else if (round->is_placed) {
    pool(total.placed, 0, as_one_sample(result, round->index));
  } else {
    add_round(total, as_one_sample(result, round->index));
  }
}

/// The parts that a command reports may come in any order, and are not known beforehand.
std::optional<Measurement>& total_of_part(NamedBenchmarks& named, const Measurement& part) {
  const auto known = std::ranges::find_if(
      named.benchmarks, [&](const auto& one) { return one && one->id == part.id; });
  return known != named.benchmarks.end() ? *known
                                         : named.benchmarks.emplace_back(without_readings(part));
}

bool collect_group(NamedBenchmarks& named, const std::vector<Measurement>& results,
                   const std::optional<RoundMark>& round) {
  bool is_whole = true;
  for (std::optional<Measurement>& total : named.benchmarks) {
    if (!total || !total->ok()) continue;
    const auto result = std::ranges::find(results, total->id, &Measurement::id);
    is_whole = is_whole && result != results.end();
    if (result != results.end()) add_result(*total, *result, round);
  }
  return is_whole;
}

}  // namespace

std::vector<Measurement> results_for(const JobResult& job, const NamedBenchmarks& named) {
  const std::string name = valid_utf8(named.raw_name);
  std::vector<Measurement> results;
  for (const Measurement& result : job.output.measurements) {
    if (job.scope != ProcessScope::whole && (named.is_group ? result.group : result.name) != name)
      continue;
    Measurement& own = results.emplace_back(result);
    if (job.scope != ProcessScope::shared && own.failed())
      own.message = with_stderr(own.message, job.outcome);
  }
  return results;
}

bool collect(NamedBenchmarks& named, const std::vector<Measurement>& results,
             const std::optional<RoundMark>& round) {
  if (named.is_group) return collect_group(named, results, round);
  const std::size_t listed = count_listed(named);
  std::size_t seen = 0;
  for (const Measurement& result : results) {
    const bool is_part = !is_listed(result, named);
    if (!is_part && seen == listed) continue;
    std::optional<Measurement>& total =
        is_part ? total_of_part(named, result) : named.benchmarks[seen++];
    if (total && total->ok()) add_result(*total, result, round);
  }
  return seen == listed;
}

void blame(const JobResult& job, Measurement& measurement) {
  const os::Outcome& outcome = job.outcome;
  measurement.status = MeasurementStatus::error;
  if (outcome.ending == os::Ending::signalled) measurement.status = MeasurementStatus::crashed;
  if (outcome.ending == os::Ending::timed_out) measurement.status = MeasurementStatus::timeout;
  if (!outcome.succeeded()) {
    measurement.message =
        (job.step.empty() ? "" : job.step + " failed: ") + describe_failure(outcome, job.process);
  } else if (!job.unreadable.empty()) {
    measurement.message = with_stderr("its output is unreadable: " + job.unreadable, outcome);
  } else {
    measurement.message = with_stderr(
        join_known({"the process exited with code 0 but gave no result", job.why_no_result}, "; "),
        outcome);
  }
}

void blame(const JobResult& job, NamedBenchmarks& named) {
  const std::size_t finished = results_for(job, named).size();
  const std::size_t count = named.benchmarks.size();
  for (std::size_t i = finished < count ? finished : 0; i < count; ++i) {
    std::optional<Measurement>& total = named.benchmarks[i];
    if (total && !total->failed()) blame(job, *total);
  }
}

bool sample_once(const ListedBenchmark& benchmark, const std::string& min_time, Executor& executor,
                 Sink& sink) {
  if (os::interrupt_signal() != 0) return false;
  const Target& target = *benchmark.target;
  const JobResult job = executor.run(
      target.harness->job(target, {{benchmark.named->raw_name}, min_time, executor.output_file()},
                          sink),
      Clock());
  if (job.outcome.ending == os::Ending::interrupted) return false;
  NamedBenchmarks& named = *benchmark.named;
  if (!collect(named, results_for(job, named)) || !job.outcome.succeeded()) blame(job, named);
  learn_from(job, *benchmark.target);
  return true;
}

void learn_from(const JobResult& job, Target& target) {
  target.note_ending(job.outcome);
  const Executable& told = job.output.executable;
  // A version known from the build wins, since a vendored copy may report the project's own tag.
  if (target.facts.library_version.empty() ||
      (!told.library_version.ends_with('+') &&
       told.library_version.starts_with(target.facts.library_version)))
    target.facts.library_version = told.library_version;
  if (!told.library_build_type.empty()) target.facts.library_build_type = told.library_build_type;
}

}  // namespace benched
