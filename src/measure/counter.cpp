#include "benched/measure/counter.h"

#include "benched/measure/tallies.h"
#include "benched/os/interrupt.h"

namespace benched {
namespace {

/// Of a count that does not repeat, to know its noise.
constexpr int varying_samples = 5;

bool agree(const Tally& one, const Tally& other) {
  return !one.has_threads && !other.has_threads && one.first_pass == other.first_pass;
}

/// The tallies of one name in one version.
struct VersionTallies {
  ListedBenchmark benchmark;
  /// Each version has its own, so that where they agree, one is the other's repeat.
  int variation = 0;
  /// From each process with all counts.
  std::vector<Tallied> samples;
  /// From one process of another variation.
  Tallied repeat;

  [[nodiscard]] bool is_counted() const { return !samples.front().tallies.empty(); }
  [[nodiscard]] bool repeats_in(const Tallied& other) const {
    return std::ranges::equal(samples.front().tallies, other.tallies, agree);
  }
};

Callgrind::Goal goal_of(const Counting& counting) {
  const bool names_misses = std::ranges::any_of(
      counting.named, [](const std::string& name) { return name.ends_with("_misses"); });
  return counting.takes_misses || names_misses ? Callgrind::Goal::misses : Callgrind::Goal::counts;
}

bool needs_counts(const NamedBenchmarks& named, const Counting& counting) {
  const auto lacks_one = [&](const Measurement& one) {
    return std::ranges::any_of(
        counting.named, [&](const std::string& name) { return !one.measures.contains(name); });
  };
  return named.has_ok() && (counting.flag == true || counting.is_default ||
                            std::ranges::any_of(named.selected(), lacks_one));
}

void add_measures(Measurement& measurement, const VersionTallies& counts, std::size_t index) {
  const Tallied& first = counts.samples.front();
  if (index >= first.tallies.size() || first.tallies[index].counts.empty()) {
    measurement.uncounted = first.obstacle;
    return;
  }
  const Tally& tally = first.tallies[index];
  const bool is_exact =
      index < counts.repeat.tallies.size() && agree(tally, counts.repeat.tallies[index]);
  for (const auto& [name, count] : tally.counts) {
    Measure measure{.unit = name == allocated_bytes_measure ? "B" : "",
                    .better = Better::lower,
                    .counted = is_exact ? Counted::exact : Counted::varying};
    if (is_exact) measure.samples = {count};
    for (const Tallied& sample : counts.samples) {
      if (!is_exact && index < sample.tallies.size() &&
          sample.tallies[index].averages.contains(name))
        measure.samples.push_back(sample.tallies[index].averages.at(name));
    }
    summarize(measure);
    measurement.measures.emplace(name, std::move(measure));
  }
  if (!tally.counts.contains(allocations_measure))
    measurement.uncounted =
        "its allocations are not seen, since it does not use the C library's shared allocator";
  counts.benchmark.target->facts.count_platform = tally.platform;
}

class Counter {
 public:
  Counter(const std::vector<Versions>& benchmarks, const Counting& counting, Sink& sink)
      : counting_(&counting), goal_(goal_of(counting)), sink_(&sink) {
    for (const Versions& versions : benchmarks) {
      std::vector<VersionTallies>& all = benchmarks_.emplace_back();
      for (const ListedBenchmark& one : versions) {
        // One that the other side lacks gets another process, where it cannot disturb the rest.
        const int variation = versions.size() == 1 ? 2 : static_cast<int>(all.size());
        if (needs_counts(*one.named, counting)) all.push_back({one, variation});
      }
    }
  }

  void count() {
    for_each([&](VersionTallies& one, const auto& all) {
      order_sample(one, 0);
      if (all.size() == 1) order_repeat(one);
    });
    fill_orders();
    for_each([&](VersionTallies& one, const auto& all) {
      if (all.size() == 1 || !one.is_counted()) return;
      one.repeat = (&one == &all.front() ? all.back() : all.front()).samples.front();
      if (!one.repeats_in(one.repeat)) order_repeat(one);
    });
    fill_orders();
    for_each([&](VersionTallies& one, const auto& /*all*/) {
      for (int i = 1; i < varying_samples && one.is_counted() && !one.repeats_in(one.repeat); ++i)
        order_sample(one, i);
    });
    fill_orders();
    if (os::interrupt_signal() == 0) conclude();
  }

 private:
  void for_each(const auto& action) {
    for (std::vector<VersionTallies>& all : benchmarks_) {
      for (VersionTallies& one : all) action(one, all);
    }
  }

  void order_sample(VersionTallies& counts, int step) { order(counts, goal_, step, false); }

  /// A whole process has no first pass, and ends a few instructions apart with the simulation.
  void order_repeat(VersionTallies& counts) {
    order(counts, counts.benchmark.target->is_command ? goal_ : Callgrind::Goal::repeat, 1, true);
  }

  void order(VersionTallies& counts, Callgrind::Goal goal, int step, bool is_repeat) {
    orders_.push_back({counts.benchmark, goal, counts.variation + step,
                       counting_->is_needed() ? patient_seconds : casual_seconds});
    owners_.emplace_back(&counts, is_repeat);
  }

  void fill_orders() {
    std::vector<Tallied> results = take_tallies(orders_, *sink_);
    for (std::size_t i = 0; i < results.size(); ++i) {
      const auto [owner, is_repeat] = owners_[i];
      (is_repeat ? owner->repeat : owner->samples.emplace_back()) = std::move(results[i]);
    }
    orders_.clear();
    owners_.clear();
  }

  void conclude() {
    std::map<std::string, Strings> remarks;
    for_each([&](VersionTallies& one, const auto& /*all*/) {
      std::size_t index = 0;
      for (std::optional<Measurement>& measurement : one.benchmark.named->benchmarks) {
        const std::size_t place = index++;
        if (!measurement || !measurement->ok()) continue;
        add_measures(*measurement, one, place);
        const bool varies = measurement->counted(instructions_measure) == Counted::varying;
        if (!varies && measurement->uncounted.empty()) continue;
        Strings& ids = remarks[varies ? "" : measurement->uncounted];
        if (!contains(ids, measurement->id)) ids.push_back(measurement->id);
      }
    });
    for (const auto& [obstacle, ids] : remarks) {
      sink_->note(obstacle.empty()
                      ? fmt::format("the counts of {} are not exact, as with threads, random seeds "
                                    "or addresses as keys",
                                    join_some(ids, 3))
                      : fmt::format("not counted: {}: {}", join_some(ids, 3), obstacle));
    }
  }

  const Counting* counting_;
  Callgrind::Goal goal_;
  Sink* sink_;
  std::vector<std::vector<VersionTallies>> benchmarks_;
  std::vector<TallyOrder> orders_;
  /// For each order, whose it is and whether it is a repeat.
  std::vector<std::pair<VersionTallies*, bool>> owners_;
};

}  // namespace

std::vector<Versions> each_alone(std::vector<Target>& targets) {
  std::vector<Versions> all;
  for (Target& target : targets) {
    for (NamedBenchmarks& named : target.names) all.push_back({{&target, &named}});
  }
  return all;
}

void Counting::require_possible() const {
  if (flag == true && !find_valgrind()) throw input_error("--count: {}", valgrind_advice);
}

void add_counts(const std::vector<Versions>& benchmarks, const Counting& counting, Sink& sink) {
  if (counting.is_wanted()) Counter(benchmarks, counting, sink).count();
}

}  // namespace benched
