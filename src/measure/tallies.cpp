// Starting a program under Valgrind is slow, so benchmarks with the same plan of passes share a
// process, and several processes run at once. Counts do not depend on time, so running side by side
// does not disturb them. Sharing a process is safe because the probe gives each pass a fresh heap
// and the same seed. This assumes that benchmarks leave no other state behind for each other.
//
// If a process dies, the first benchmark without a result is blamed, and the rest run again in a
// new process.
#include "benched/measure/tallies.h"

#include <atomic>
#include <deque>
#include <future>

#include "benched/base/unicode.h"
#include "benched/base/units.h"
#include "benched/formats/benchmark_name.h"
#include "benched/measure/executor.h"
#include "benched/measure/harness.h"
#include "benched/measure/inputs.h"
#include "benched/model/metric.h"
#include "benched/os/host.h"
#include "benched/os/interrupt.h"

namespace benched {
namespace {

/// This is the same on every machine, since a benchmark's neighbours in the process train the
/// simulated branch predictor, and so affect its misses.
constexpr std::size_t most_in_a_process = 32;
constexpr std::size_t most_processes = 8;
/// How many times slower code runs under Callgrind, with caches and branches simulated.
constexpr double slowdown = 120;

/// The time of a native run's longest pass. Work that comes more rarely than that is not noticed.
constexpr double native_seconds = 0.02;

TurnPlan plan_of(const TallyOrder& order) {
  const Strings modifiers =
      parse_benchmark_name(order.benchmark.named->raw_name, std::nullopt).modifiers;
  // With fixed iterations, only another repetition can warm it up.
  if (std::ranges::any_of(modifiers,
                          [](const auto& one) { return one.starts_with("iterations:"); }))
    return {.first_turn = contains(modifiers, "repeats:1") ? 0U : 1U, .turns = 1};
  if (!order.goal) return {{1}, 1, turns::most_passes - 1, native_seconds, true};
  TurnPlan plan{{1, 1}, 1, 1 + order.longer_passes.size()};
  std::ranges::copy(order.longer_passes, std::back_inserter(plan.iterations));
  return plan;
}

/// One for each slot, or else one for the whole process.
std::vector<NativeRun> native_runs(const Sampler& sampler, const Turns* turns) {
  std::vector<NativeRun> runs(turns != nullptr ? turns->slot_count() : 1, {.iterations = 1});
  for (Sample& sample : sampler.samples()) {
    if (sample.benchmark < runs.size()) runs[sample.benchmark].samples.push_back(std::move(sample));
  }
  for (std::size_t i = 0; turns != nullptr && i < runs.size(); ++i) {
    const turns::Slot& slot = turns->slot(i);
    runs[i].iterations = 0;
    for (std::uint32_t number = 0; iterations_in(slot.sides[0], number) > 0; ++number) {
      if (!slot.is_turn(number)) continue;
      const turns::Pass& pass = slot.sides[0].passes.at(number);
      const std::int64_t each = std::max<std::int64_t>(pass.totals.iterations / pass.threads, 1);
      runs[i].iterations += iterations_in(slot.sides[0], number);
      runs[i].cpu_seconds[each] =
          (pass.loop_seconds - pass.absent_seconds) / static_cast<double>(each);
      if (each == runs[i].cpu_seconds.rbegin()->first)
        runs[i].wall_seconds = pass.loop_seconds / static_cast<double>(each);
    }
  }
  return runs;
}

double limit_of(const TallyOrder& order) {
  return std::max(order.seconds, order.benchmark.target->process.timeout_seconds.value_or(0));
}

std::string why_too_long(const TallyOrder& order) {
  double seconds = 0;
  for (const Measurement& one : order.benchmark.named->selected()) {
    double iterations = order.benchmark.target->is_command ? 1 : 3;
    for (const std::string& modifier : parse_benchmark_name(one.name, one.threads).modifiers) {
      if (modifier.starts_with("iterations:") && !one.iterations.empty())
        iterations = static_cast<double>(one.iterations.front());
    }
    seconds += slowdown * iterations *
               read_metric(one, {.measure = cpu_time_measure}).value_or(Reading{}).value;
  }
  if (seconds <= limit_of(order)) return {};
  return too_long_to_count(limit_of(order));
}

class TallyTaker {
 public:
  TallyTaker(const std::vector<TallyOrder>& orders, const Deadline& deadline)
      : orders_(&orders), deadline_(deadline), results_(orders.size()) {}

  std::vector<Tallied> take(Sink& sink) {
    std::vector<Batch> together;
    std::vector<Batch> alone;
    for (Batch& batch : batches())
      (target_of(batch).is_command ? alone : together).push_back(std::move(batch));
    run_all(together, std::min(os::usable_cpus(), most_processes), sink);
    // Commands may share files.
    run_all(alone, 1, sink);
    return std::move(results_);
  }

 private:
  /// Indexes into the orders, of benchmarks that share a process.
  using Batch = std::vector<std::size_t>;

  [[nodiscard]] const Target& target_of(const Batch& batch) const {
    return *(*orders_)[batch.front()].benchmark.target;
  }

  std::vector<Batch> batches() {
    std::vector<Batch> all;
    // All benchmarks of a process must have the same plan. Some may not be registered under
    // Valgrind, and the later ones then move up into their slots.
    using Likeness = std::tuple<const Target*, std::optional<Callgrind::Goal>, int,
                                std::vector<std::int64_t>, std::size_t>;
    std::map<Likeness, std::size_t> open;
    std::map<const Target*, std::string> obstacles;
    for (std::size_t i = 0; i < orders_->size(); ++i) {
      const TallyOrder& order = (*orders_)[i];
      const Target& target = *order.benchmark.target;
      if (!obstacles.contains(&target)) obstacles[&target] = obstacle_to_counting(target);
      results_[i].obstacle = obstacles[&target].empty() ? why_too_long(order) : obstacles[&target];
      if (!results_[i].obstacle.empty()) continue;
      const TurnPlan plan = plan_of(order);
      const Likeness kind{&target, order.goal, order.variation, plan.iterations, plan.first_turn};
      std::size_t& place = open.try_emplace(kind, all.size()).first->second;
      if (place < all.size() && (target.is_command || all[place].size() == most_in_a_process))
        place = all.size();
      if (place == all.size()) all.emplace_back();
      all[place].push_back(i);
      ++total_;
    }
    return all;
  }

  void run_all(const std::vector<Batch>& batches, std::size_t processes, Sink& sink) {
    std::atomic<std::size_t> next = 0;
    std::deque<Executor> executors;
    std::vector<std::future<void>> workers;
    while (workers.size() < std::min(processes, batches.size())) {
      workers.push_back(
          std::async(std::launch::async, [&, executor = &executors.emplace_back(silent_)] {
            for (std::size_t i = next++; i < batches.size(); i = next++)
              run_batch(batches[i], *executor);
          }));
    }
    for (std::future<void>& worker : workers) {
      while (worker.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready)
        sink.progress({.done = std::min(done_.load(), total_ - 1),
                       .total = total_,
                       .current = "counting under Callgrind",
                       .is_frequent = true});
      worker.get();
    }
  }

  /// Null for a command, which is measured whole.
  [[nodiscard]] std::unique_ptr<Turns> turns_for(const Batch& batch) const {
    if (target_of(batch).is_command) return nullptr;
    std::vector<TurnPlan> plans;
    for (const std::size_t i : batch)
      plans.insert(plans.end(), (*orders_)[i].benchmark.named->benchmarks.size(),
                   plan_of((*orders_)[i]));
    for (int place = 0; TurnPlan & plan : plans) plan.places[0] = place++;
    return std::make_unique<Turns>(plans, TurnRules{.is_together = false});
  }

  Job job_for(const Batch& batch, Turns* turns, const fs::path& output) {
    const TallyOrder& first = (*orders_)[batch.front()];
    const Target& target = target_of(batch);
    JobRequest request{.min_time = steered_min_time, .output = output};
    for (const std::size_t i : batch)
      request.raw_names.push_back((*orders_)[i].benchmark.named->raw_name);
    Job job = target.harness->job(target, request, silent_);
    job.process.timeout_seconds = limit_of(first);
    job.log.clear();
    // An idle OpenMP pool would spin, and its instructions would be counted as work.
    for (const auto& [name, value] :
         {std::pair("OMP_WAIT_POLICY", "passive"), {"GOMP_SPINCOUNT", "0"}, {"KMP_BLOCKTIME", "0"}})
      job.process.variables[name] = value;
    if (!target.substitutes.empty()) watch_inputs(target, job.process);
    if (turns == nullptr) return job;
    Strings& arguments = job.process.arguments;
    arguments.push_back(
        fmt::format("--benchmark_repetitions={}", plan_of(first).iterations.empty() ? 2 : 1));
    if (target.flags.interleaved) arguments.emplace_back(no_interleaving_flag);
    turns->attach(job, 0, output);
    return job;
  }

  /// Returns how the process ended, and its results for all slots. Their `obstacle` is the reason
  /// to give a benchmark that has no result.
  std::pair<JobResult, Tallied> run_process(const Batch& batch, Executor& executor) {
    const TallyOrder& first = (*orders_)[batch.front()];
    const std::unique_ptr<Turns> turns = turns_for(batch);
    Job job = job_for(batch, turns.get(), executor.output_file());
    const ProcessScope scope = job.scope;
    job.warmups = 0;
    std::size_t shown = 0;
    const auto run = [&](const Instrument& instrument) {
      JobResult result = executor.run(std::move(job), instrument, [&](std::size_t finished) {
        done_ += finished - std::exchange(shown, finished);
        return !deadline_.has_passed();
      });
      done_ += batch.size() - shown;
      return result;
    };
    if (first.goal) {
      const Callgrind callgrind(*first.goal, first.variation, scope);
      const JobResult result = run(callgrind);
      return {result, {callgrind.tallies(turns.get()), {}, callgrind.explain_failure(result)}};
    }
    const Sampler sampler(scope);
    const JobResult result = run(sampler);
    return {result,
            {{},
             native_runs(sampler, turns.get()),
             "while it was sampled, it " + describe_failure(result.outcome, result.process)}};
  }

  void run_batch(Batch batch, Executor& executor) {
    while (!batch.empty() && os::interrupt_signal() == 0 && !deadline_.has_passed()) {
      std::pair<JobResult, Tallied> process = run_process(batch, executor);
      const JobResult& result = process.first;
      const bool has_started = !result.output.executable.library_build_type.empty();
      std::erase_if(batch, [&](std::size_t i) { return keep(i, result, process.second); });
      if (deadline_.has_passed()) break;
      // If a process died after it started, blame only the first benchmark without a result.
      const std::size_t lost =
          has_started && !result.is_clean() ? std::min<std::size_t>(batch.size(), 1) : batch.size();
      for (std::size_t i = 0; i < lost; ++i) results_[batch[i]].obstacle = process.second.obstacle;
      batch.erase(batch.begin(), batch.begin() + static_cast<std::ptrdiff_t>(lost));
      done_ -= batch.size();
    }
    if (!deadline_.has_passed()) return;
    for (const std::size_t i : batch) results_[i].obstacle = "--max-time left no time for them";
  }

  /// Moves that order's results out of `all`. Returns whether there were any.
  bool keep(std::size_t order, const JobResult& result, Tallied& all) {
    const std::string name = valid_utf8((*orders_)[order].benchmark.named->raw_name);
    const std::vector<Measurement>& reported = result.output.measurements;
    Tallied& own = results_[order];
    for (std::size_t i = 0; i < reported.size(); ++i) {
      if (valid_utf8(reported[i].name) != name) continue;
      if (i < all.native.size()) own.native.push_back(std::move(all.native[i]));
      if (i >= all.tallies.size()) continue;
      const Tally& tally =
          own.tallies.emplace_back(reported[i].ok() ? std::move(all.tallies[i]) : Tally());
      if (!reported[i].ok()) {
        own.obstacle = "under Valgrind it said: " + reported[i].message;
      } else if (tally.has_children) {
        own.obstacle = "its loop starts other processes; measure those as a command";
      } else if (tally.counts.empty()) {
        own.obstacle = "benched could not follow its timed loop";
      }
    }
    return !own.tallies.empty() || !own.native.empty();
  }

  const std::vector<TallyOrder>* orders_;
  Deadline deadline_;
  std::vector<Tallied> results_;
  SilentSink silent_;
  std::size_t total_ = 0;
  std::atomic<std::size_t> done_ = 0;
};

}  // namespace

std::vector<Tallied> take_tallies(const std::vector<TallyOrder>& orders, const Deadline& deadline,
                                  Sink& sink) {
  return TallyTaker(orders, deadline).take(sink);
}

}  // namespace benched
