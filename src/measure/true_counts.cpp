// A count is the difference between a pass of one iteration and a pass of many, so the timer and
// all else that comes once a pass drop out. That assumes that the iterations have a steady average,
// and do the same work under Valgrind as on the real CPU. The steps are:
//
// First, each benchmark is counted for one iteration, which shows how many it can afford, and is
// sampled natively. Then it is counted with those iterations, and count_checks.cpp holds the count
// against the native run. While more iterations could settle a doubt, it is counted again with ten
// times as many. If a doubt remains, the count is reported as missing, with the reason.
//
// A count is exact if it has no threads, and two processes with different addresses and seeds agree
// on its first pass. Any other count gets further samples, to measure its noise.
#include "benched/measure/true_counts.h"

#include <cmath>

#include "benched/model/metric.h"
#include "count_checks.h"

namespace benched {
namespace {

/// How many samples a count gets if it is not exact.
constexpr int varying_samples = 5;

/// In instructions: what the longest pass has at first, and the most that it grows to.
constexpr double usual_pass = 3e6;
constexpr double longest_pass = 3e8;
/// In a pass of this many instructions, those of the timer do not matter.
constexpr double timer_negligible_instructions = 1e5;
/// What a second of pausing and a second of waiting cost under Callgrind, as the number of
/// instructions that it could count in that time.
constexpr double paused_rate = 3e9;
constexpr double waiting_rate = 3e7;

using Passes = std::vector<std::int64_t>;

/// One name in one version.
struct Version {
  ListedBenchmark benchmark;
  Tallied native;
  /// Its first pass, counted in a process of another variation than the samples, to test exactness.
  Tallied repeat;
  /// The tallies with the most iterations so far.
  Tallied latest;
  std::vector<Tallied> samples;
  /// For each of its benchmarks.
  std::vector<std::optional<Doubt>> doubts;
};

struct Name {
  std::vector<Version> versions;
  /// The iterations of the passes of `latest`, and of the passes of `samples`.
  Passes passes;
  Passes sample_passes;
  bool is_open = true;
  bool was_unsteady = false;
};

bool is_seen(const Tallied& tallied, std::size_t index) {
  return index < tallied.tallies.size() && !tallied.tallies[index].counts.empty();
}

bool is_exact(const Version& version, std::size_t index) {
  if (!is_seen(version.repeat, index)) return false;
  const Tally& one = version.samples.front().tallies[index];
  const Tally& other = version.repeat.tallies[index];
  return !one.has_threads && !other.has_threads && one.first_pass == other.first_pass;
}

bool is_refused(const std::optional<Doubt>& doubt) {
  return doubt && doubt->kind != Doubt::Kind::slower_later;
}

bool varies(const Version& version) {
  for (std::size_t i = 0; i < version.doubts.size(); ++i) {
    if (is_seen(version.samples.front(), i) && !is_refused(version.doubts[i]) &&
        !is_exact(version, i))
      return true;
  }
  return false;
}

Passes first_passes(const Name& name) {
  double instructions = 1;
  double cost = 1;
  std::int64_t unit = 1;
  for (const Version& version : name.versions) {
    for (std::size_t i = 0; i < version.repeat.tallies.size(); ++i) {
      const Tally& tally = version.repeat.tallies[i];
      instructions = std::max(instructions, tally.all_instructions);
      unit = std::max(unit, tally.fewest_iterations);
      if (!tally.has_other_costs || i >= version.native.native.size()) continue;
      const NativeRun& native = version.native.native[i];
      if (native.cpu_seconds.empty()) continue;
      cost = std::max(cost, static_cast<double>(unit) *
                                std::max(paused_rate * native.cpu_seconds.rbegin()->second,
                                         waiting_rate * native.wall_seconds));
    }
  }
  cost = std::max(cost, instructions);
  if (10 * cost > longest_pass / 3 && instructions > timer_negligible_instructions) return {};
  const std::int64_t many = std::llround(std::pow(10, std::floor(std::log10(usual_pass / cost))));
  return many <= 10 ? Passes{10 * unit} : Passes{many / 10 * unit, many * unit};
}

class TrueCounter {
 public:
  TrueCounter(const std::vector<Versions>& benchmarks, const CountRequest& request, Sink& sink)
      : request_(&request), sink_(&sink) {
    for (const Versions& versions : benchmarks) {
      Name& name = names_.emplace_back();
      for (const ListedBenchmark& one : versions) name.versions.push_back({one});
    }
  }

  std::map<const NamedBenchmarks*, std::vector<TrueCount>> count() {
    take_first_passes_and_native_runs();
    for (Name& name : names_) name.passes = first_passes(name);
    while (std::ranges::any_of(names_, &Name::is_open)) count_open_names();
    if (request_->goal != Callgrind::Goal::profile) take_further_samples();
    std::map<const NamedBenchmarks*, std::vector<TrueCount>> counts;
    for_each([&](Name& /*name*/, Version& one, int /*variation*/) {
      for (std::size_t i = 0; i < one.benchmark.named->benchmarks.size(); ++i)
        counts[one.benchmark.named].push_back(conclude(one, i));
    });
    return counts;
  }

 private:
  /// Calls `action` with each version and its variation. A benchmark that only one side has gets
  /// another variation, and so another process, where it cannot disturb the rest.
  void for_each(const auto& action) {
    for (Name& name : names_) {
      for (Version& one : name.versions) action(name, one, name.versions.size() == 1 ? 2 : 0);
    }
  }

  void order(const Version& version, std::optional<Callgrind::Goal> goal, int variation,
             const Passes& passes, Tallied& place) {
    orders_.push_back({version.benchmark, goal, variation, request_->seconds, passes});
    places_.push_back(&place);
  }

  void fill_orders() {
    std::vector<Tallied> results = take_tallies(orders_, request_->deadline, *sink_);
    for (std::size_t i = 0; i < results.size(); ++i) *places_[i] = std::move(results[i]);
    orders_.clear();
    places_.clear();
  }

  void take_first_passes_and_native_runs() {
    for_each([&](Name& /*name*/, Version& one, int variation) {
      // A command's count differs by a few instructions when caches are simulated. So this process
      // needs the same goal as the samples, to be compared with them.
      const bool is_whole = one.benchmark.target->is_command;
      order(one, is_whole ? request_->goal : Callgrind::Goal::counts, variation + 1, {},
            one.repeat);
    });
    fill_orders();
    for_each([&](Name& /*name*/, Version& one, int /*variation*/) {
      if (!one.repeat.tallies.empty()) order(one, std::nullopt, 0, {}, one.native);
    });
    fill_orders();
  }

  void count_open_names() {
    for_each([&](Name& name, Version& one, int variation) {
      if (one.repeat.tallies.empty()) {
        one.latest = one.repeat;
      } else if (name.is_open) {
        order(one, request_->goal, variation, name.passes, one.latest);
      }
    });
    fill_orders();
    for (Name& name : names_) {
      if (!name.is_open) continue;
      keep_latest(name);
      for (Version& one : name.versions) check(one);
      const std::optional<Passes> longer = longer_passes(name);
      name.is_open = longer.has_value();
      name.passes = longer.value_or(name.passes);
    }
  }

  /// Makes the latest tallies the samples, with one exception. Native runs vary, so whether they
  /// raise a doubt is partly chance. If only such a doubt led to more iterations, and those changed
  /// nothing, the earlier count stays. So the same build always gets the same number.
  static void keep_latest(Name& name) {
    const auto is_as_before = [](const Version& one) {
      const auto instructions = [](const Tally& tally) {
        return tally.counts.empty() ? 0 : tally.counts.at(instructions_measure);
      };
      return !one.samples.empty() &&
             std::ranges::equal(one.samples.front().tallies, one.latest.tallies, are_alike,
                                instructions, instructions);
    };
    if (!name.was_unsteady && std::ranges::all_of(name.versions, is_as_before)) return;
    name.sample_passes = name.passes;
    for (Version& one : name.versions) one.samples = {one.latest};
  }

  void check(Version& version) {
    version.doubts.assign(version.latest.tallies.size(), std::nullopt);
    for (std::size_t i = 0; i < version.doubts.size(); ++i) {
      if (!is_seen(version.latest, i)) continue;
      version.doubts[i] =
          i < version.native.native.size()
              ? doubt_about(version.latest.tallies[i], version.native.native[i], files_)
              : Doubt{.reason = "the count cannot be checked: " + version.native.obstacle};
    }
  }

  /// The passes to try next. Nothing if longer ones would not help, or would cost too much.
  [[nodiscard]] std::optional<Passes> longer_passes(Name& name) const {
    bool may_help = name.was_unsteady = false;
    double growth = INFINITY;
    for (const Version& one : name.versions) {
      for (std::size_t i = 0; i < one.doubts.size(); ++i) {
        const Tally& tally = one.latest.tallies[i];
        growth = std::min({growth, longest_pass / std::max(tally.all_instructions, 1.0),
                           request_->seconds / 2 / std::max(tally.seconds, 1e-9)});
        const Doubt::Kind kind = one.doubts[i].value_or(Doubt{}).kind;
        if (kind == Doubt::Kind::lasting) continue;
        const auto& timed = one.native.native[i].cpu_seconds;
        name.was_unsteady |= kind == Doubt::Kind::unsteady;
        may_help |= name.was_unsteady || timed.upper_bound(tally.most_iterations) != timed.end();
      }
    }
    const std::int64_t done = name.passes.empty() ? 1 : name.passes.back();
    if (!may_help) return std::nullopt;
    if (growth >= 10) return done == 1 ? Passes{10} : Passes{done, 10 * done};
    // The first iteration alone may be what differs.
    if (name.passes.size() == 1 && growth >= 2) return Passes{done, 2 * done};
    return std::nullopt;
  }

  void take_further_samples() {
    for_each([&](Name& name, Version& one, int variation) {
      if (!varies(one)) return;
      one.samples.resize(varying_samples);
      for (int i = 1; i < varying_samples; ++i)
        order(one, request_->goal, variation + i, name.sample_passes, one.samples[i]);
    });
    fill_orders();
  }

  static TrueCount conclude(Version& version, std::size_t index) {
    if (!is_seen(version.samples.front(), index))
      return {.obstacle = version.samples.front().obstacle};
    if (const auto& doubt = version.doubts[index]; doubt && is_refused(doubt))
      return {.obstacle = doubt->reason};
    TrueCount count{.is_exact = is_exact(version, index)};
    for (Tallied& sample : version.samples) {
      if (is_seen(sample, index) && (count.samples.empty() || !count.is_exact))
        count.samples.push_back(std::move(sample.tallies[index]));
    }
    count.obstacle = doubt_about(count.samples);
    if (!count.obstacle.empty()) count.samples.clear();
    return count;
  }

  const CountRequest* request_;
  Sink* sink_;
  std::vector<Name> names_;
  std::vector<TallyOrder> orders_;
  std::vector<Tallied*> places_;
  os::CodeFiles files_;
};

}  // namespace

std::map<const NamedBenchmarks*, std::vector<TrueCount>> take_true_counts(
    const std::vector<Versions>& benchmarks, const CountRequest& request, Sink& sink) {
  return TrueCounter(benchmarks, request, sink).count();
}

}  // namespace benched
