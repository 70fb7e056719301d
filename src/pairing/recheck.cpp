// Two runs from different times differ by the machine's noise as well as by any real change. A
// recheck tells the two apart while the programs can still be started. It assumes that a
// benchmark's work depends only on the code and inputs that the runs recorded.
//
// What a benchmark gets depends on what has changed for it:
//
//     nothing                                        nothing, since any move is noise
//     code or files, whose old content is kept       rounds of old against new
//     anything else, or what cannot be known         further samples, to see whether a move lasts
#include "benched/pairing/recheck.h"

#include "benched/analysis/rechecked.h"
#include "benched/analysis/rounds.h"
#include "benched/base/log.h"
#include "benched/measure/collector.h"
#include "benched/measure/inputs.h"
#include "benched/model/comparability.h"
#include "benched/pairing/round_runner.h"
#include "earlier_build.h"
#include "moves.h"

namespace benched {
namespace {

/// If nothing is known to have changed, a benchmark is repeated up to `most_repeats` times, until
/// one sample comes back to the earlier time. After a known change, it gets `usual_repeats`.
constexpr std::size_t most_repeats = 20;
constexpr std::size_t usual_repeats = 5;

/// The fewest rounds that can decide may take this long for the benchmarks that moved, even beyond
/// the budget. A gate has no answer without them, and a busy machine or a large suite needs the
/// time.
constexpr double most_seconds_to_decide = 30;

/// Drops notes and warnings, which were given for the run already or are about `ab`'s options.
class OnlyProgress final : public Sink {
 public:
  explicit OnlyProgress(Sink& next) : next_(&next) {}
  void warn(const std::string& message) override { log_debug("{}", message); }
  void note(const std::string& message) override { log_debug("{}", message); }
  void progress(const Progress& progress) override {
    next_->progress(
        {.current = "checking what changed", .detail = progress.current, .is_frequent = true});
  }

 private:
  Sink* next_;
};

/// The move of the benchmark's time in its rounds. Nothing if they are too few for an interval.
std::optional<double> paired_move(const MovedBenchmark& moved) {
  const auto estimate =
      estimate_from_rounds(moved.recheck.base, moved.recheck.head, {}, 1, risks_of_row({}, {}, 1));
  return estimate && estimate->is_bounded() ? std::optional(std::log1p(estimate->change))
                                            : std::nullopt;
}

/// Today's programs without their readings, with the benchmarks in the order in which `run` has
/// them.
std::vector<Target> blank_targets(std::vector<Target> targets, const Run& run) {
  std::map<std::string, std::size_t> places;
  for (const Measurement& one : run.measurements) places.emplace(one.name, places.size());
  for (Target& target : targets) {
    for (NamedBenchmarks& named : target.names) named.drop_readings();
    std::ranges::stable_sort(target.names, {}, [&](const NamedBenchmarks& named) {
      return places.emplace(named.raw_name, places.size()).first->second;
    });
  }
  return targets;
}

/// Whether wall or CPU time moved, and all of its `samples` stay beyond the least move from the
/// earlier run's time. `direction` says on which side; 0 means the side that it moved to.
bool stays_away(const MovedBenchmark& moved, const Measures& samples, double direction) {
  return std::ranges::any_of(clocks_of(*moved.after), [&](const std::string& clock) {
    const auto own = move_of(*moved.before, *moved.after, clock);
    const double before =
        read_metric(*moved.before, metric_of(clock, {})).value_or(Reading{}).value;
    return own && std::abs(*own) > least_move() && samples.contains(clock) &&
           nearest_move(moves_from(before, samples.at(clock)), direction == 0 ? *own : direction) >
               least_move();
  });
}

/// The config's gate, and at most 5% on time, since `compare` may be given a gate of its own.
Policy policy_for_rounds(const Config& config) {
  Policy policy = make_policy(config, {}, nullptr);
  policy.thresholds.push_back(parse_threshold("median:5%", {}, policy.catalog));
  return policy;
}

class Rechecker {
 public:
  Rechecker(const RecheckRequest& request, const Run& base, Run& head, const Run& shown,
            const Suite& suite, Sink& sink)
      : request_(&request),
        base_(&base.header),
        head_(&head.header),
        earlier_targets_(blank_targets(suite.targets, base)),
        targets_(blank_targets(suite.targets, head)),
        sink_(sink),
        matches_(match_benchmarks(earlier_targets_, targets_, RunReader(Config{}))),
        moves_(find_moves(base, head, shown, matches_)),
        earlier_(request, base.header) {
    std::erase_if(moves_, [&](const MovedName& name) {
      return std::ranges::count(name.benchmarks.front().after->rechecks, base_->run_id,
                                &Recheck::against) > 0;
    });
    // The earlier program may have benchmarks that today's lacks, so it needs their names.
    for (Target& target : earlier_targets_) target.everything_selected = false;
  }

  void run() {
    for (const MovedName& name : moves_)
      differences_[&name] = earlier_.compare(name.benchmarks.front(), *name.target());
    give_old_inputs();
    try {
      // Benchmarks that moved come first. The others follow, since noise in either run can hide a
      // change.
      for (const bool has_moved : {true, false}) pair_with_earlier_build(has_moved);
    } catch (const Error& error) {
      log_debug("the rounds end early: {}", error.what());
    }
    find_unpaired_inputs();
    repeat();
    for (MovedName& name : moves_) {
      for (MovedBenchmark& one : name.benchmarks) {
        const bool is_noise = is_same(name) && std::abs(one.move) > least_move();
        if (is_noise || (!one.recheck.repeats.empty() && !has_unpaired_change(name)))
          one.recheck.noise = 0;
        if (is_noise || !one.recheck.repeats.empty() || paired_move(one))
          one.after->rechecks.push_back(std::move(one.recheck));
      }
    }
  }

 private:
  [[nodiscard]] bool is_same(const MovedName& name) const {
    const MovedBenchmark& one = name.benchmarks.front();
    return is_same_work(*base_, *one.before, *head_, *one.after);
  }

  [[nodiscard]] bool has_unpaired_change(const MovedName& name) const {
    const EarlierBuild::Difference& difference = differences_.at(&name);
    // A command, or a wrapper, may go on to run any code.
    const bool runs_other_code = name.target()->is_command || name.target()->own_files.empty();
    return difference.has_unpaired_change ||
           (difference.can_pair ? !paired_move(name.benchmarks.front())
                                : runs_other_code && !have_same_sources(*base_, *head_));
  }

  void give_old_inputs() {
    OldInputs& inputs = old_inputs_.emplace(earlier_.inputs);
    for (std::size_t i = 0; i < targets_.size(); ++i) {
      const auto has_changed_input = [&](const MovedName& name) {
        return name.target() == &targets_[i] && !differences_.at(&name).files.empty();
      };
      if (std::ranges::none_of(moves_, has_changed_input)) continue;
      inputs.give_to_old(earlier_targets_[i]);
      inputs.give_to_new(targets_[i]);
    }
  }

  void find_unpaired_inputs() {
    for (const Target& earlier : earlier_targets_) {
      const std::set<fs::path> used = OldInputs::read_as_today(earlier);
      for (auto& [name, difference] : differences_) {
        difference.has_unpaired_change |=
            name->match->sides[0].target == &earlier &&
            std::ranges::any_of(difference.files, [&](auto& file) { return used.contains(file); });
      }
    }
  }

  void pair_with_earlier_build(bool has_moved) {
    Matches chosen;
    for (const MovedName& name : moves_) {
      if (differences_.at(&name).can_pair && (name.largest_move() > least_move()) == has_moved)
        chosen.push_back(name.match);
    }
    if (chosen.empty()) return;
    const Side side{.tree = request_->tree};
    std::array copies{FreshCopies(side, request_->config->cache_dir, launcher_, sink_),
                      FreshCopies(side, request_->config->cache_dir, launcher_, sink_)};
    copies[0].substitute(earlier_.programs);
    std::erase_if(chosen, [&](const MatchedBenchmark* match) {
      const Target& target = *match->newest().target;
      return std::ranges::any_of(target.own_files, [&](const BuiltFile& file) {
        return earlier_.programs.contains(file.path) &&
               !contains(copies[1].files_of(target), file.path);
      });
    });
    const double seconds = deadline_.seconds_left();
    const Deadline limit(has_moved ? std::max(seconds, most_seconds_to_decide) : seconds);
    RoundRunner runner(matches_, {.deadline = limit}, copies, nullptr, sink_);
    // Half of the time is kept for the benchmarks that did not move, and for repeats.
    const RoundRequest request{policy_for_rounds(*request_->config), RunReader(*request_->config),
                               1, seconds / 2, 0};
    keep_rounds(chosen, measure_in_rounds(runner, chosen, request, sink_));
  }

  void keep_rounds(const Matches& measured, const RoundsTaken& taken) {
    for (MovedName& name : moves_) {
      // A few rounds would only cast doubt on a time that has not moved.
      if (!contains(measured, name.match) ||
          (!taken.are_enough && name.match->rounds < taken.fewest &&
           name.largest_move() <= least_move()))
        continue;
      for (MovedBenchmark& one : name.benchmarks) {
        one.recheck.base = times_of(*name.match->sides[0].named, one.after->id);
        one.recheck.head = times_of(*name.match->sides[1].named, one.after->id);
        one.recheck.intervals = std::ssize(moves_);
      }
    }
  }

  [[nodiscard]] bool needs_repeats(const MovedName& name) const {
    const auto is_doubtful = [&](const MovedBenchmark& one) {
      return request_->doubtful.contains(one.before->id);
    };
    if (is_same(name) ||
        (name.largest_move() <= least_move() && std::ranges::none_of(name.benchmarks, is_doubtful)))
      return false;
    // If the old side is off its own earlier time too, the rounds do not explain the whole move. An
    // input that they could not pair may be the cause.
    const auto is_unexplained = [](const MovedBenchmark& one) {
      const std::optional<double> paired = paired_move(one);
      const double rest = one.wall_move - paired.value_or(0);
      return !paired || (std::abs(rest) > least_move() && stays_away(one, one.recheck.base, rest));
    };
    return (has_unpaired_change(name) || differences_.at(&name).has_unknown_input) &&
           std::ranges::any_of(name.benchmarks, is_unexplained);
  }

  /// Takes one sample of each benchmark in turn, so that the samples of each are spread over time.
  void repeat() {
    std::vector<std::pair<MovedName*, NamedBenchmarks>> open;
    for (MovedName& name : moves_) {
      if (needs_repeats(name))
        open.emplace_back(&name, *name.match->newest().named).second.drop_readings();
    }
    if (open.empty()) return;
    Executor executor(sink_);
    const Deadline deadline(std::max(deadline_.seconds_left(), request_->seconds / 2));
    for (std::size_t round = 1; !open.empty(); ++round) {
      std::erase_if(open, [&](auto& entry) {
        // The first round may overrun the deadline, so that each benchmark gets a repeat.
        return deadline.seconds_left() <= (round > 1 ? 0 : -request_->seconds) ||
               !repeat_once(*entry.first, entry.second, round, executor);
      });
    }
  }

  /// Returns whether the benchmark needs another repeat.
  bool repeat_once(MovedName& name, NamedBenchmarks& samples, std::size_t round,
                   Executor& executor) {
    sink_.progress({.current = "repeating " + name.match->newest().title()});
    const std::string min_time = name.target()->flags.min_time.value_or(head_->mode.min_time);
    if (!sample_once({name.match->newest().target, &samples}, min_time, executor, sink_) ||
        !samples.has_ok())
      return false;
    const bool has_changed = has_unpaired_change(name);
    bool is_open = false;
    for (MovedBenchmark& one : name.benchmarks) {
      one.recheck.repeats = times_of(samples, one.after->id);
      is_open = is_open || (!is_exact(*one.after, one.recheck.repeats) &&
                            (has_changed || stays_away(one, one.recheck.repeats, 0)));
    }
    return is_open && round < (has_changed ? usual_repeats : most_repeats);
  }

  const RecheckRequest* request_;
  const RunHeader* base_;
  const RunHeader* head_;
  /// Copies, so that nothing that happens now changes what the run says.
  std::vector<Target> earlier_targets_;
  std::vector<Target> targets_;
  OnlyProgress sink_;
  Deadline deadline_{request_->seconds};
  std::vector<MatchedBenchmark> matches_;
  std::vector<MovedName> moves_;
  EarlierBuild earlier_;
  std::optional<OldInputs> old_inputs_;
  os::Launcher launcher_;
  std::map<const MovedName*, EarlierBuild::Difference> differences_;
};

}  // namespace

void recheck(const RecheckRequest& request, const Run& base, Run& head, const Run& shown,
             const Suite& suite, Sink& sink) {
  Rechecker(request, base, head, shown, suite, sink).run();
}

}  // namespace benched
