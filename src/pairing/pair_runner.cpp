#include "benched/pairing/pair_runner.h"

#include <fmt/format.h>

#include <algorithm>

#include "benched/base/log.h"
#include "benched/measure/clock.h"
#include "benched/measure/collector.h"
#include "benched/measure/harness.h"
#include "benched/os/host.h"

namespace benched {
namespace {

/// Threads that a benchmark starts by itself do not show in its name, but their work and waits do.
/// `startup` tells which children it has anyway: after 1.9.5, the stock main runs a probe.
bool kept_to_one_cpu(const os::Outcome& outcome, const os::Outcome& startup) {
  constexpr std::int64_t waits_of_a_plain_start = 8;
  if (outcome.waits > waits_of_a_plain_start + std::min(startup.waits, waits_of_a_plain_start))
    return false;
  // On a busy machine, several threads may well use no more than one CPU's time.
  if (outcome.main_thread_seconds == 0) return outcome.cpu_seconds <= outcome.wall_seconds;
  const auto in_children = [](const os::Outcome& one) { return one.cpu_seconds - one.own_seconds; };
  // A wrapper script leaves all the work to a child, whose threads do not show.
  const double probe = outcome.main_thread_seconds > 0.4 * outcome.cpu_seconds
                           ? std::min(in_children(outcome), 2 * in_children(startup))
                           : 0;
  return outcome.main_thread_seconds >= 0.9 * (outcome.cpu_seconds - probe);
}

/// The path is copied onto the stack, and so shifts the alignment of all that follows.
void equalize_paths(std::vector<Job>& jobs) {
  std::size_t length = 0;
  for (const Job& job : jobs) length = std::max(length, job.process.arguments.front().size());
  for (Job& job : jobs) {
    std::string& path = job.process.arguments.front();
    if (path.starts_with('/')) path.insert(path.rfind('/'), length - path.size(), '/');
  }
}

}  // namespace

MinTimes choose_min_times(const std::optional<std::string>& asked, double startup_seconds,
                          double budget_seconds) {
  // Many short pairs beat a few long ones, until starting the process costs more than measuring.
  const auto at_least = [&](double seconds) {
    return asked.value_or(fmt::format("{:.3f}", std::max(seconds, startup_seconds / 4)));
  };
  // The sequential pairs that every benchmark gets must leave some of a small budget for the
  // suspects.
  const double alone = std::clamp(budget_seconds / 350, 0.001, 0.003);
  // A shared core needs longer, for the kernel to interleave the two many times.
  return {at_least(alone), at_least(0.01), at_least(0.1)};
}

PairRunner::PairRunner(MinTimes min_times, Sink& sink)
    : min_times_(std::move(min_times)),
      executors_{Executor(sink), Executor(sink)},
      sink_(&sink),
      cpus_(os::allowed_cpus()) {}

bool PairRunner::run_pair(MatchedBenchmark& match, PairSchedule schedule, PairStage stage,
                          std::optional<double> seconds_left) {
  const Stopwatch stopwatch;
  const auto is_in_time = [&](std::size_t /*finished*/) {
    return !seconds_left || stopwatch.seconds() <= *seconds_left;
  };
  std::vector<std::size_t> order{0, 1};
  std::ranges::shuffle(order, random_);
  std::erase_if(order, [&](std::size_t side) { return match.sides.at(side).named == nullptr; });
  std::optional<int> cpu;
  if (match.is_single_threaded && !cpus_.empty()) cpu = cpus_[random_() % cpus_.size()];

  const bool together = schedule == PairSchedule::shared_core;
  const std::string& alone = stage == PairStage::sizing ? min_times_.sizing : min_times_.alone;
  // Executors go by turn and not by side, so that nothing about one can favour a side.
  std::vector<Job> jobs;
  for (std::size_t turn = 0; turn < order.size(); ++turn) {
    const auto [target, named] = match.sides.at(order[turn]);
    const std::string min_time =
        target->flags.min_time.value_or(together ? min_times_.shared_core : alone);
    jobs.push_back(target->harness->job(
        *target, {{named->raw_name}, min_time, executors_.at(turn).output_file()}, *sink_));
  }
  equalize_paths(jobs);

  const Clock clock(cpu);
  const auto start = [&](std::size_t turn) {
    executors_.at(turn).start(std::move(jobs[turn]), clock, is_in_time);
  };
  std::vector<JobResult> results;
  for (std::size_t turn = 0; together && turn < order.size(); ++turn) start(turn);
  for (std::size_t turn = 0; turn < order.size(); ++turn) {
    if (!together) start(turn);
    results.push_back(executors_.at(turn).finish());
  }
  if (std::ranges::any_of(results, [](const JobResult& one) {
        return one.outcome.ending == os::Ending::interrupted;
      })) {
    return false;
  }

  bool used_one_cpu = true;
  const Pairing label{schedule, {match.next_index++}, {stage}};
  for (std::size_t turn = 0; turn < order.size(); ++turn) {
    const auto [target, named] = match.sides.at(order[turn]);
    const JobResult& result = results[turn];
    if (!collect(*named, results_for(result, *named), label) || !result.outcome.succeeded())
      blame(result, *named);
    learn_from(result, *target);
    used_one_cpu = used_one_cpu && kept_to_one_cpu(result.outcome, target->startup);
    saw_dry_run_ = saw_dry_run_ || result.output.dry_run;
  }
  if (match.next_index == 1 && match.is_ok()) {
    const auto [target, named] = match.newest();
    match.is_single_threaded = target->harness->may_share_core(named->raw_name) && used_one_cpu;
    log_debug("{} is {}pinned to a CPU", target->title_of(*named),
              match.is_single_threaded ? "" : "not ");
  }
  return true;
}

}  // namespace benched
