#include "benched/pairing/recheck.h"

#include "benched/analysis/rechecked.h"
#include "benched/analysis/rounds.h"
#include "benched/base/log.h"
#include "benched/measure/collector.h"
#include "benched/model/comparability.h"
#include "benched/os/binary.h"
#include "benched/os/file_changes.h"
#include "benched/os/interrupt.h"
#include "benched/pairing/round_runner.h"
#include "benched/project/sources.h"
#include "benched/stats/summary.h"
#include "moves.h"

namespace benched {
namespace {

/// For code that is the same, since one repeat that comes back settles it, and for any other.
constexpr std::size_t most_repeats = 20;
constexpr std::size_t usual_repeats = 5;
/// Where a benchmark's move was off by this much, noise may hide as much in those that did not
/// move.
constexpr double masking_noise = 0.05;

/// Drops notes and warnings, which were given for the run already or are about `ab`'s options.
class OnlyProgress final : public Sink {
 public:
  explicit OnlyProgress(Sink& next) : next_(&next) {}
  void warn(const std::string& message) override { log_debug("{}", message); }
  void note(const std::string& message) override { log_debug("{}", message); }
  void progress(const Progress& progress) override {
    next_->progress(
        {.current = "checking what moved", .detail = progress.current, .is_frequent = true});
  }

 private:
  Sink* next_;
};

/// What its rounds say of its time, if it has enough for an interval.
std::optional<double> paired_move(const Moved& moved) {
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

double value_before(const Moved& moved, const std::string& measure) {
  return read_metric(*moved.before, metric_of(measure, {})).value_or(Reading{}).value;
}

/// Whether no sample of either time has come back to the earlier run's.
bool stays_away(const Moved& moved, const Measures& samples, double direction) {
  return std::ranges::any_of(clocks_of(*moved.after), [&](const std::string& clock) {
    const auto own = move_of(*moved.before, *moved.after, clock);
    return own && std::abs(*own) > least_move() && samples.contains(clock) &&
           nearest_move(moves_from(value_before(moved, clock), samples.at(clock)),
                        direction == 0 ? *own : direction) > least_move();
  });
}

/// Whether the project has a file from after that run that is neither code nor made by a build.
bool has_newer_data(const Config& config, const RunHeader& run) {
  const auto is_newer_data = [&](const fs::path& file) {
    return os::change_time(file) > run.ended_at.time_since_epoch() && !config.is_own_file(file) &&
           !is_code(file) && !is_documentation(file.lexically_relative(config.root)) &&
           CMakeTree::folder_above(file).value_or(config.root) == config.root &&
           !contains(Strings{".o", ".a", ".d"}, file.extension().native()) &&
           !has_substring(file.filename().native(), ".so") && !os::Binary::open(file);
  };
  return std::ranges::any_of(
      os::files_below(config.root, [](const std::string& /*name*/) { return true; }),
      is_newer_data);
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
        moves_(find_moves(base, head, shown, matches_)) {
    std::erase_if(moves_, [&](const MovedName& name) {
      return std::ranges::count(name.benchmarks.front().after->rechecks, base_->run_id,
                                &Recheck::against) > 0;
    });
    // The earlier program may have benchmarks that today's lacks, so it needs their names.
    for (Target& target : earlier_targets_) target.everything_selected = false;
  }

  void run() {
    if (moves_.empty() || moves_.front().largest_move() <= least_move()) return;
    for (const Target& target : targets_) compare_files(target);
    try {
      if (!kept_.empty()) pair_with_kept_build();
    } catch (const Error& error) {
      log_debug("the rounds end early: {}", error.what());
    }
    repeat();
    for (MovedName& name : moves_) {
      for (Moved& one : name.benchmarks) {
        if (!one.recheck.repeats.empty() || paired_move(one))
          one.after->rechecks.push_back(std::move(one.recheck));
      }
    }
  }

 private:
  enum class Code { same, kept, unknown };

  void compare_files(const Target& target) {
    const Executable* then = base_->executable_of(Measurement{
        .group = match_by_name(*base_, *head_) ? base_->environment.executables.front().name
                                               : target.facts.name});
    Code& code = codes_[&target] = Code::unknown;
    if (then == nullptr) return;
    const Executable& now = target.facts;
    if (then->sha256 == now.sha256 && then->libraries == now.libraries) {
      // A command, or a wrapper, may go on to run any code.
      if ((!target.is_command && !target.own_files.empty()) || have_same_sources(*base_, *head_))
        code = Code::same;
      return;
    }
    if (target.own_files.empty()) return;
    std::map<fs::path, std::string> earlier{{target.file, then->sha256}};
    for (const auto& [name, hash] : then->libraries) {
      if (!now.libraries.contains(name)) return;
      earlier[std::ranges::find(target.own_files, now.libraries.at(name), &BuiltFile::sha256)
                  ->path] = hash;
    }
    for (const BuiltFile& file : target.own_files) {
      if (!earlier.contains(file.path) || earlier.at(file.path) == file.sha256) continue;
      const auto content = KeptBuilds(*request_->config).find(earlier.at(file.path));
      if (!content) return;
      kept_[file.path] = *content;
      replaced_[&target].push_back(file.path);
    }
    code = Code::kept;
    has_moved_files_ = has_moved_files_ || then->path != now.path;
  }

  void pair_with_kept_build() {
    const Side side{.tree = request_->tree};
    os::Launcher launcher;
    std::array copies{FreshCopies(side, request_->config->cache_dir, launcher, sink_),
                      FreshCopies(side, request_->config->cache_dir, launcher, sink_)};
    copies[0].substitute(kept_);
    for (auto& [target, code] : codes_) {
      const std::vector<fs::path>& files = replaced_[target];
      const auto is_run = [&, &own = *target](const fs::path& file) {
        return contains(copies[1].files_of(own), file);
      };
      if (code == Code::kept && !std::ranges::all_of(files, is_run)) code = Code::unknown;
    }
    RoundRunner runner(matches_, {.deadline = deadline_}, copies, nullptr, sink_);
    const auto measure = [&](bool has_moved) {
      Matches chosen;
      for (const MovedName& name : moves_) {
        if (codes_.at(name.target()) == Code::kept &&
            (name.largest_move() > least_move()) == has_moved)
          chosen.push_back(name.match);
      }
      // Half of the time is kept for what may follow.
      const double budget = runner.seconds() + deadline_.seconds_left() / 2;
      keep_rounds(chosen, measure_in_rounds(runner, chosen, {{}, RunReader(Config{}), 1, budget, 0},
                                            sink_));
    };
    measure(true);
    const auto was_far_off = [](const Moved& one) {
      return std::abs(one.wall_move - paired_move(one).value_or(one.wall_move)) > masking_noise;
    };
    if (std::ranges::any_of(moves_, [&](const MovedName& name) {
          return std::ranges::any_of(name.benchmarks, was_far_off);
        }))
      measure(false);
  }

  void keep_rounds(const Matches& measured, const RoundsTaken& taken) {
    for (MovedName& name : moves_) {
      // A few rounds would only cast doubt on a time that has not moved.
      if (!contains(measured, name.match) ||
          (name.match->rounds < taken.fewest && name.largest_move() <= least_move()))
        continue;
      for (Moved& one : name.benchmarks) {
        one.recheck.base = times_of(*name.match->sides[0].named, one.after->id);
        one.recheck.head = times_of(*name.match->sides[1].named, one.after->id);
        one.recheck.intervals = static_cast<std::int64_t>(taken.benchmarks);
      }
    }
  }

  /// Both sides of a round read today's data. So where the old executable is off its own earlier
  /// time too, and there is new data, that may be the change.
  bool may_be_data(const Moved& moved) {
    const double rest = moved.wall_move - paired_move(moved).value_or(0);
    if (std::abs(rest) <= least_move() || !stays_away(moved, moved.recheck.base, rest))
      return false;
    if (!has_new_data_)
      has_new_data_ = has_moved_files_ || has_newer_data(*request_->config, *base_);
    return *has_new_data_;
  }

  /// Round by round, so that the samples of each are spread over time.
  void repeat() {
    std::vector<std::pair<MovedName*, NamedBenchmarks>> open;
    for (MovedName& name : moves_) {
      const bool is_paired = std::ranges::any_of(
          name.benchmarks, [](const Moved& one) { return paired_move(one).has_value(); });
      if (name.largest_move() > least_move() &&
          (!is_paired || std::ranges::any_of(name.benchmarks,
                                             [&](const Moved& one) { return may_be_data(one); })))
        open.emplace_back(&name, *name.match->newest().named).second.drop_readings();
    }
    if (open.empty()) return;
    Executor executor(sink_);
    for (std::size_t round = 1; !open.empty(); ++round) {
      std::erase_if(open, [&](auto& entry) {
        // Each gets one, however little time the rounds have left.
        return deadline_.seconds_left() <= (round > 1 ? 0 : -request_->seconds) ||
               !repeat_once(*entry.first, entry.second, round, executor);
      });
    }
    record_noise();
  }

  [[nodiscard]] bool is_same_code(const MovedName& name) const {
    return codes_.at(name.target()) == Code::same || paired_move(name.benchmarks.front());
  }

  /// Returns whether it needs another.
  bool repeat_once(MovedName& name, NamedBenchmarks& samples, std::size_t round,
                   Executor& executor) {
    sink_.progress({.current = "repeating " + name.match->newest().title()});
    const std::string min_time = name.target()->flags.min_time.value_or(head_->mode.min_time);
    if (!sample_once({name.match->newest().target, &samples}, min_time, executor, sink_) ||
        !samples.has_ok())
      return false;
    bool is_open = false;
    for (Moved& one : name.benchmarks) {
      one.recheck.repeats = times_of(samples, one.after->id);
      is_open = is_open || (!is_exact(*one.after, one.recheck.repeats) &&
                            (!is_same_code(name) || stays_away(one, one.recheck.repeats, 0)));
    }
    return is_open && round < (is_same_code(name) ? most_repeats : usual_repeats);
  }

  void record_noise() {
    std::vector<double> variances;
    for (const MovedName& name : moves_) {
      for (const Moved& one : name.benchmarks) {
        if (!one.recheck.repeats.contains(time_measure)) continue;
        std::vector<double> moves =
            moves_from(value_before(one, time_measure), one.recheck.repeats.at(time_measure));
        moves.push_back(one.wall_move);
        if (moves.size() > 1) variances.push_back(std::pow(stats::standard_deviation(moves), 2));
      }
    }
    for (MovedName& name : moves_) {
      for (Moved& one : name.benchmarks) {
        if (is_same_code(name) && !one.recheck.repeats.empty())
          one.recheck.noise = variances.empty() ? 0 : std::sqrt(stats::median(variances));
      }
    }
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
  std::map<const Target*, Code> codes_;
  /// The earlier content of each of today's files that differs, and those files of each target.
  std::map<fs::path, fs::path> kept_;
  std::map<const Target*, std::vector<fs::path>> replaced_;
  bool has_moved_files_ = false;
  std::optional<bool> has_new_data_;
};

}  // namespace

void recheck(const RecheckRequest& request, const Run& base, Run& head, const Run& shown,
             const Suite& suite, Sink& sink) {
  Rechecker(request, base, head, shown, suite, sink).run();
}

}  // namespace benched
