#include "benched/pairing/pair_runner.h"

#include <algorithm>

#include "benched/base/error.h"
#include "benched/formats/benchmark_name.h"
#include "benched/measure/command_harness.h"
#include "benched/model/metric.h"
#include "benched/os/host.h"

namespace benched {
namespace {

/// Its name says that CPU time of one thread is not what it is about.
bool asks_to_run_alone(const std::string& name) {
  return std::ranges::any_of(
      parse_benchmark_name(name, std::nullopt).modifiers, [](const std::string& modifier) {
        return modifier == "real_time" || modifier == "manual_time" || modifier == "process_time" ||
               modifier.starts_with("threads:");
      });
}

/// Threads that a benchmark starts by itself do not show in its name, but their work and waits do.
bool kept_to_one_cpu(const os::Outcome& outcome) {
  constexpr std::int64_t waits_of_a_plain_start = 8;
  // On a busy machine, several threads may well use no more than one CPU's time.
  const bool had_helpers = outcome.main_thread_seconds > 0
                               ? outcome.main_thread_seconds < 0.9 * outcome.cpu_seconds
                               : outcome.cpu_seconds > outcome.wall_seconds;
  return !had_helpers && outcome.waits <= waits_of_a_plain_start;
}

/// A process gives one sample of each measure, however many repetitions the code asks for.
void add_sample(Measurement& total, const Measurement& result, const Pairing& label) {
  if (result.measures.empty()) return;
  total.exempt = total.exempt || result.exempt;
  const bool shared = label.schedule == PairSchedule::shared_core;
  for (const auto& [name, measure] : result.measures) {
    if (shared && name != cpu_time_measure) continue;
    Measure& pooled =
        total.measures
            .emplace(shared ? shared_cpu_time_measure : name, Measure{measure.unit, measure.better})
            .first->second;
    if (!pooled.pairing) pooled.pairing = Pairing{label.schedule};
    pooled.samples.push_back(read_metric(result, {.measure = name}).value_or(Reading{}).value);
    pooled.pairing->indexes.push_back(label.indexes.front());
    pooled.pairing->stages.push_back(label.stages.front());
    summarize(pooled);
  }
  if (shared) return;
  total.iterations.push_back(result.iterations.empty() ? 0 : result.iterations.front());
  total.label = result.label;
  total.threads = result.threads;
  ++total.repetitions;
}

void keep_results(const Attempt& attempt, NamedBenchmarks& named, const Pairing& label) {
  const std::vector<Measurement> results = attempt.align_with(named);
  const bool is_whole = results.size() >= named.benchmarks.size();
  for (std::size_t i = 0; i < named.benchmarks.size(); ++i) {
    std::optional<Measurement>& total = named.benchmarks[i];
    if (!total || !total->ok()) continue;
    if (i >= results.size() || (is_whole && !attempt.outcome.succeeded())) {
      attempt.blame(*total);
    } else if (results[i].ok()) {
      add_sample(*total, results[i], label);
    } else {
      total->status = results[i].status;
      total->message = with_stderr(results[i].message, attempt.outcome);
    }
  }
}

}  // namespace

MinTimes choose_min_times(const std::optional<std::string>& asked, double startup_seconds,
                          double budget_seconds) {
  // Many short pairs beat a few long ones, until starting the process costs more than measuring.
  const auto at_least = [&](double seconds) {
    return asked.value_or(fmt::format("{:.3f}", std::max(seconds, startup_seconds / 4)));
  };
  // The sequential pairs that every benchmark gets must leave some of a small budget for the suspects.
  const double alone = std::clamp(budget_seconds / 350, 0.001, 0.003);
  // A shared core needs longer, for the kernel to interleave the two many times.
  return {at_least(alone), at_least(0.01), at_least(0.1)};
}

PairRunner::PairRunner(MinTimes min_times, Sink& sink)
    : min_times_(std::move(min_times)),
      harnesses_{Executor(sink), Executor(sink)},
      cpus_(os::allowed_cpus()) {}

bool PairRunner::run_pair(MatchedBenchmark& match, PairSchedule schedule, PairStage stage,
                          std::optional<double> seconds_left) {
  const Stopwatch stopwatch;
  const auto is_late = [&] { return seconds_left && stopwatch.seconds() > *seconds_left; };
  std::vector<std::size_t> order{0, 1};
  std::ranges::shuffle(order, random_);
  std::erase_if(order, [&](std::size_t side) { return match.sides.at(side).named == nullptr; });
  std::optional<int> cpu;
  if (match.is_single_threaded && !cpus_.empty()) cpu = cpus_[random_() % cpus_.size()];

  const bool together = schedule == PairSchedule::shared_core;
  const std::string& alone = stage == PairStage::sizing ? min_times_.sizing : min_times_.alone;
  // Harnesses go by turn and not by side, so that nothing about one can favour a side.
  const auto start = [&](std::size_t turn) {
    const auto [target, named] = match.sides.at(order[turn]);
    harnesses_.at(turn).start(
        *target,
        {.filter = exact_filter({named->raw_name}),
         .min_time = target->flags.min_time.value_or(together ? min_times_.shared_core : alone),
         .cpu = cpu,
         .give_up = is_late,
         .invocation = named->invocation.get()});
  };

  std::vector<Attempt> attempts;
  for (std::size_t turn = 0; together && turn < order.size(); ++turn) start(turn);
  for (std::size_t turn = 0; turn < order.size(); ++turn) {
    if (!together) start(turn);
    attempts.push_back(harnesses_.at(turn).finish());
  }
  if (std::ranges::any_of(attempts, [](const Attempt& one) {
        return one.outcome.ending == os::Ending::interrupted;
      })) {
    return false;
  }

  const std::int64_t index = match.next_index++;
  for (std::size_t turn = 0; turn < order.size(); ++turn) {
    const auto [target, named] = match.sides.at(order[turn]);
    keep_results(attempts[turn], *named, {schedule, {index}, {stage}});
    target->note_ending(attempts[turn].outcome);
    learn_library(*target, attempts[turn].output);
    saw_dry_run_ = saw_dry_run_ || attempts[turn].output.dry_run;
  }
  if (index == 0 && match.has_both() && !match.is_command()) {
    match.is_single_threaded = !asks_to_run_alone(match.sides[1].named->raw_name) &&
                                 std::ranges::all_of(attempts, kept_to_one_cpu, &Attempt::outcome);
  }
  return true;
}

}  // namespace benched
