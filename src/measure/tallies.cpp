#include "benched/measure/tallies.h"

#include <atomic>
#include <cmath>
#include <deque>
#include <future>

#include "benched/base/unicode.h"
#include "benched/base/units.h"
#include "benched/formats/benchmark_name.h"
#include "benched/measure/executor.h"
#include "benched/measure/harness.h"
#include "benched/model/metric.h"
#include "benched/os/host.h"
#include "benched/os/interrupt.h"

namespace benched {
namespace {

/// It does not depend on the machine, since a benchmark's neighbours train the simulated branch
/// predictor.
constexpr std::size_t most_in_a_process = 32;
constexpr std::size_t most_processes = 8;
/// How much slower code runs with all that is simulated.
constexpr double slowdown = 120;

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
  /// Places in the orders.
  using Batch = std::vector<std::size_t>;

  [[nodiscard]] const Target& target_of(const Batch& batch) const {
    return *(*orders_)[batch.front()].benchmark.target;
  }

  std::vector<Batch> batches() {
    std::vector<Batch> all;
    std::map<std::tuple<const Target*, Callgrind::Goal, int, int>, std::size_t> open;
    std::map<const Target*, std::string> obstacles;
    for (std::size_t i = 0; i < orders_->size(); ++i) {
      const TallyOrder& order = (*orders_)[i];
      const Target& target = *order.benchmark.target;
      if (!obstacles.contains(&target)) obstacles[&target] = obstacle_to_counting(target);
      results_[i].obstacle = obstacles[&target].empty() ? why_too_long(order) : obstacles[&target];
      if (!results_[i].obstacle.empty()) continue;
      std::size_t& place =
          open.try_emplace({&target, order.goal, order.variation, order.tenfolds}, all.size())
              .first->second;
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

  void run_batch(Batch batch, Executor& executor) {
    const TallyOrder& first = (*orders_)[batch.front()];
    const Target& target = target_of(batch);
    while (!batch.empty() && os::interrupt_signal() == 0 && !deadline_.has_passed()) {
      JobRequest request{.min_time = "0", .output = executor.output_file(), .is_counted = true};
      for (const std::size_t i : batch)
        request.raw_names.push_back((*orders_)[i].benchmark.named->raw_name);
      Job job = target.harness->job(target, request, silent_);
      job.process.timeout_seconds = limit_of(first);
      job.log.clear();
      const Callgrind callgrind(first.goal, first.variation, first.tenfolds);
      std::size_t shown = 0;
      JobResult result = executor.run(std::move(job), callgrind, [&](std::size_t finished) {
        done_ += finished - std::exchange(shown, finished);
        return !deadline_.has_passed();
      });
      done_ += batch.size() - shown;
      const bool has_started = !result.output.executable.library_build_type.empty();
      std::erase_if(batch, [&](std::size_t i) { return keep(i, result, callgrind); });
      if (deadline_.has_passed()) break;
      // A process that dies has the first benchmark without a result to blame, if it got so far.
      const std::size_t lost =
          has_started && !result.is_clean() ? std::min<std::size_t>(batch.size(), 1) : batch.size();
      for (std::size_t i = 0; i < lost; ++i)
        results_[batch[i]].obstacle = callgrind.explain_failure(result);
      batch.erase(batch.begin(), batch.begin() + static_cast<std::ptrdiff_t>(lost));
      done_ -= batch.size();
    }
    if (!deadline_.has_passed()) return;
    for (const std::size_t i : batch) results_[i].obstacle = "--max-time left no time for them";
  }

  /// Returns whether the process got past that order's benchmarks.
  bool keep(std::size_t order, JobResult& result, const Callgrind& callgrind) {
    const std::string name = valid_utf8((*orders_)[order].benchmark.named->raw_name);
    Tallied& own = results_[order];
    for (std::size_t i = 0; i < result.tallies.size(); ++i) {
      const Measurement& one = result.output.measurements[i];
      if (valid_utf8(one.name) != name) continue;
      own.tallies.push_back(std::move(result.tallies[i]));
      if (!own.tallies.back().counts.empty()) continue;
      own.obstacle =
          one.ok() ? callgrind.explain_failure({}) : "under Valgrind it said: " + one.message;
      if (own.tallies.back().has_children)
        own.obstacle = "its loop starts other processes; measure those as a command";
    }
    return !own.tallies.empty();
  }

  const std::vector<TallyOrder>* orders_;
  Deadline deadline_;
  std::vector<Tallied> results_;
  SilentSink silent_;
  std::size_t total_ = 0;
  std::atomic<std::size_t> done_ = 0;
};

}  // namespace

int tenfolds_for(std::span<const Tallied> first_passes) {
  constexpr double most_instructions = 3e6;
  int tenfolds = 3;
  for (const Tallied& version : first_passes) {
    for (const Tally& tally : version.tallies) {
      if (tally.has_threads || tally.has_other_costs || tally.first_pass.empty()) return 0;
      const double fits =
          most_instructions / std::max(tally.first_pass.at(instructions_measure), 1.0);
      tenfolds = std::clamp(static_cast<int>(std::log10(fits)), 0, tenfolds);
    }
  }
  return tenfolds;
}

std::vector<Tallied> take_tallies(const std::vector<TallyOrder>& orders, const Deadline& deadline,
                                  Sink& sink) {
  return TallyTaker(orders, deadline).take(sink);
}

}  // namespace benched
