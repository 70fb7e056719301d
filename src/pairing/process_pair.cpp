#include "benched/pairing/process_pair.h"

#include <atomic>
#include <future>

#include "benched/measure/harness.h"
#include "benched/measure/inputs.h"
#include "benched/measure/instrument.h"
#include "benched/os/interrupt.h"
#include "benched/os/pad_object.h"

namespace benched {
namespace {

/// A process's arguments and variables lie at the top of its stack. Without address randomization,
/// their length decides the alignment of everything on the stack. So both sides are padded to the
/// same length, plus `extra`, which differs from round to round.
void pad_stacks(std::vector<Job>& jobs, std::size_t extra) {
  const auto length_of = [](const Job& job) {
    // The program's path is there twice.
    std::size_t length = job.process.arguments.front().size();
    for (const std::string& word : job.process.arguments) length += word.size() + 1 + sizeof(char*);
    for (const auto& [name, value] : job.process.variables)
      length += name.size() + value.size() + 2 + sizeof(char*);
    return length;
  };
  std::size_t longest = 0;
  for (const Job& job : jobs) longest = std::max(longest, length_of(job));
  for (Job& job : jobs) {
    const std::size_t padding = longest - length_of(job) + extra;
    job.process.variables["BENCHED_PADDING"].assign(padding, '.');
  }
}

/// Google Benchmark copies the program's path to the heap, so the path's length moves all later
/// blocks. Extra slashes make the paths of both sides equally long.
void pad_paths(std::vector<Job>& jobs, std::size_t extra) {
  std::size_t length = 0;
  for (const Job& job : jobs) length = std::max(length, job.process.arguments.front().size());
  for (Job& job : jobs) {
    std::string& path = job.process.arguments.front();
    if (path.starts_with('/'))
      path.insert(path.rfind('/'),
                  length - path.size() + (job.scope == ProcessScope::whole ? 0 : extra), '/');
  }
}

}  // namespace

Job ProcessPair::job_for(const PairOrder& order, std::size_t side, const fs::path& output) {
  const Target& target = *order.targets.at(side);
  const Strings& names = order.raw_names.at(side);
  Job job = target.harness->job(target, {names, order.min_time, output}, *sink_);
  if (names.size() > 1) job.scope = ProcessScope::shared;
  if (order.is_sampled) job.warmups = 0;
  std::ranges::copy(order.arguments, std::back_inserter(job.process.arguments));
  job.process.variables.insert(order.variables.begin(), order.variables.end());
  copies_->at(side).redirect(target, job.process);
  watch_inputs(target, job.process);
  return job;
}

void ProcessPair::run_together(std::vector<Job> jobs, const std::vector<std::size_t>& sides,
                               const Instruments& instruments, PairResult& result) {
  std::mutex reading;
  std::atomic<bool> has_one_died = false;
  for (std::size_t turn = 0; turn < jobs.size(); ++turn) {
    jobs[turn].read = [&, read = std::move(jobs[turn].read)](JobResult& own) {
      // If one side fails, stop the other: its further samples would have no partner.
      if (!own.outcome.succeeded()) has_one_died = true;
      // Reading may warn, and a sink is for one thread.
      const std::scoped_lock lock(reading);
      read(own);
    };
    if (result.turns)
      result.turns->attach(jobs[turn], sides[turn], executors_.at(turn).output_file());
  }
  for (std::size_t turn = 0; turn < jobs.size(); ++turn)
    executors_.at(turn).start(
        std::move(jobs[turn]), *instruments[turn],
        [&](std::size_t /*finished*/) { return !deadline_.has_passed() && !has_one_died; });
  auto second = std::async(std::launch::async, [&] { return executors_[1].finish(); });
  result.jobs.at(sides[0]) = executors_[0].finish();
  result.jobs.at(sides[1]) = second.get();
}

std::optional<PairResult> ProcessPair::run(PairOrder order) {
  const auto is_stopped = [&] { return os::interrupt_signal() != 0 || deadline_.has_passed(); };
  if (is_stopped()) return std::nullopt;
  std::vector<std::size_t> sides{0, 1};
  std::erase_if(sides, [&](std::size_t side) { return order.raw_names.at(side).empty(); });
  std::ranges::shuffle(sides, random_);
  order.rules.leader = sides.front();
  // A set of placements has each offset in a cache line once, on the heap as in the code.
  const std::size_t step = order.placement.value_or(random_()) % 4;
  order.rules.heap_offset = 24 + 16 * step + os::block_offset(random_());
  order.rules.is_together &= sides.size() == 2 && !order.plans.empty();
  PairResult result;
  if (!order.plans.empty()) result.turns = std::make_unique<Turns>(order.plans, order.rules);

  // Executors are assigned by running order and not by side, so that a difference between them
  // cannot favour a side.
  std::vector<Job> jobs;
  jobs.reserve(sides.size());
  for (const std::size_t side : sides)
    jobs.push_back(job_for(order, side, executors_.at(jobs.size()).output_file()));
  pad_paths(jobs, order.plans.empty() ? random_() % 8 * 16 : 0);
  pad_stacks(jobs, random_() % os::placement_span());
  Instruments instruments;
  for (const Job& job : jobs) {
    if (order.is_sampled) {
      instruments.push_back(std::make_unique<Sampler>(job.scope));
    } else {
      instruments.push_back(std::make_unique<Clock>());
    }
  }

  if (order.rules.is_together) {
    run_together(std::move(jobs), sides, instruments, result);
  } else {
    for (std::size_t turn = 0; turn < jobs.size() && !is_stopped(); ++turn) {
      Executor& executor = executors_.at(turn);
      if (result.turns) result.turns->attach(jobs[turn], sides[turn], executor.output_file());
      result.jobs.at(sides[turn]) =
          executor.run(std::move(jobs[turn]), *instruments[turn],
                       [&](std::size_t /*finished*/) { return !deadline_.has_passed(); });
    }
  }
  if (is_stopped()) return std::nullopt;
  for (std::size_t turn = 0; const std::size_t side : sides) {
    if (const auto* sampler = dynamic_cast<const Sampler*>(instruments[turn++].get()))
      result.samples.at(side) =
          sampler->samples(copies_->at(side).files_of(*order.targets.at(side)));
  }
  return result;
}

}  // namespace benched
