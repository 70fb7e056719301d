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
  /// Its first pass, from a process of another variation than the samples.
  Tallied repeat;
  int tenfolds = 0;
  std::vector<Tallied> samples;

  [[nodiscard]] bool varies() const {
    const std::vector<Tally>& tallies = samples.front().tallies;
    const auto is_counted = [](const Tally& one) { return !one.counts.empty(); };
    return std::ranges::any_of(tallies, is_counted) &&
           !std::ranges::equal(tallies, repeat.tallies, agree);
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
      : goal_(goal_of(counting)),
        seconds_(counting.is_needed() ? patient_seconds : casual_seconds),
        deadline_(counting.deadline),
        sink_(&sink) {
    for (const Versions& versions : benchmarks) {
      std::vector<VersionTallies>& all = benchmarks_.emplace_back();
      for (const ListedBenchmark& one : versions) {
        if (needs_counts(*one.named, counting)) all.push_back({one});
      }
    }
  }

  void count() {
    for_each([&](VersionTallies& one, int variation) {
      // A whole process has no passes, and ends a few instructions apart with the simulation.
      order(one, one.benchmark.target->is_command ? goal_ : Callgrind::Goal::first_pass,
            variation + 1);
    });
    fill_orders([](VersionTallies& one) -> Tallied& { return one.repeat; });
    for (std::vector<VersionTallies>& all : benchmarks_) {
      std::vector<Tallied> first_passes(all.size());
      std::ranges::transform(all, first_passes.begin(), &VersionTallies::repeat);
      for (VersionTallies& one : all) one.tenfolds = tenfolds_for(first_passes);
    }

    const auto next_sample = [](VersionTallies& one) -> Tallied& {
      return one.samples.emplace_back();
    };
    for_each([&](VersionTallies& one, int variation) {
      if (one.repeat.tallies.empty()) {
        one.samples.push_back(one.repeat);
      } else {
        order(one, goal_, variation);
      }
    });
    fill_orders(next_sample);
    for_each([&](VersionTallies& one, int variation) {
      for (int i = 1; i < varying_samples && one.varies(); ++i) order(one, goal_, variation + i);
    });
    fill_orders(next_sample);
    if (os::interrupt_signal() == 0) conclude();
  }

 private:
  /// One that the other side lacks gets another variation and so another process, where it cannot
  /// disturb the rest.
  void for_each(const auto& action) {
    for (std::vector<VersionTallies>& all : benchmarks_) {
      for (VersionTallies& one : all) action(one, all.size() == 1 ? 2 : 0);
    }
  }

  void order(VersionTallies& counts, Callgrind::Goal goal, int variation) {
    orders_.push_back({counts.benchmark, goal, variation, seconds_, counts.tenfolds});
    owners_.push_back(&counts);
  }

  void fill_orders(const auto& place_of) {
    std::vector<Tallied> results = take_tallies(orders_, deadline_, *sink_);
    for (std::size_t i = 0; i < results.size(); ++i) place_of(*owners_[i]) = std::move(results[i]);
    orders_.clear();
    owners_.clear();
  }

  void conclude() {
    std::map<std::string, Strings> remarks;
    for_each([&](VersionTallies& one, int /*variation*/) {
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
                      : fmt::format("counts are missing for {}: {}", join_some(ids, 3), obstacle));
    }
  }

  Callgrind::Goal goal_;
  double seconds_;
  Deadline deadline_;
  Sink* sink_;
  std::vector<std::vector<VersionTallies>> benchmarks_;
  std::vector<TallyOrder> orders_;
  std::vector<VersionTallies*> owners_;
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
